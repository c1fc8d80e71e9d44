"""Rest points, cycles and bifurcations of any vector field."""
