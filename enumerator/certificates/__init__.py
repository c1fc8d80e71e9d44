"""Evidence for a result, and the small checker that reads it."""
