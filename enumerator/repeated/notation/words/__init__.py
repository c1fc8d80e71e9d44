"""Strategies in words: as rules with wildcards, as letters and pairs, and as automata."""
