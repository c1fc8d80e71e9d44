"""Exact polynomials, the inequalities between them, and real algebraic numbers."""
