"""What play is worth to each player."""
