"""The one model: an environment and its players, with their strategies, values and play."""
