"""Sampled Q-learning, judged by the exact results."""
