"""Where a game comes from: a name, an ordering, a generator, a file or Python."""
