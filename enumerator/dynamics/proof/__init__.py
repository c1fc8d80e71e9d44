"""Interval proofs that no rest point, and no branch of them, is missing."""
