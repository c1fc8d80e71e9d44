"""The learning dynamics of a one-shot game, and numerical continuation for any vector field."""
