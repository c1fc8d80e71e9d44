"""The search for absorbing profiles, and the questions put to it."""
