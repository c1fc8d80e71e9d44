"""Tables as people save them, for games and policies alike."""
