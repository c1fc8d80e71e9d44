"""One view for each result."""
