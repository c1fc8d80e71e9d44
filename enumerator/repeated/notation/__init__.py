"""Strategies and states as people write them."""
