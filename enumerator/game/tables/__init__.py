"""Tables as people save them, for games and policies alike."""

SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".md", ".xlsx")
