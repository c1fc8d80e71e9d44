"""Walls that cut a space into faces, and the faces' outlines on a plane."""
