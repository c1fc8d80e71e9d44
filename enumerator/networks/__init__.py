"""Best responses, their graphs and their basins."""
