"""The repeated game: states, Q-values, the census and its classes."""
