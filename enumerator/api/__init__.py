"""The functions that ``import enumerator`` exposes, one for each command."""
