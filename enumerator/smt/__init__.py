"""Polynomial inequalities decided, witnessed and minimised. Nothing else imports z3."""
