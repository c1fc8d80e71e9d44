"""Where a profile's play goes in the long run."""
