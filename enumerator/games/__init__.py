"""The game model, its assumptions, and the file readers."""
