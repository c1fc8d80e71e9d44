"""The verdicts on one profile."""
