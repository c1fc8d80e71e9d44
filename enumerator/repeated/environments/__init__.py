"""States and players, and the ways of playing that make them."""
