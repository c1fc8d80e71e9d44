"""The Boltzmann learning dynamics of a one-shot game."""
