"""The one-shot game: Nash and sequential equilibria."""
