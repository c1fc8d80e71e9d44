"""One branch-and-prune search for the equilibria of any environment. docs/method.md explains it."""
