"""Best-response graphs, their cells in parameter space, and basins."""
