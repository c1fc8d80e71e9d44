"""Checks a certificate. This is a second implementation on purpose: it shares no mathematics with the census.

It imports only the standard library, cvc5, and the modules `budget`, `errors` and `limits`.
docs/certificates.md gives the format and the argument that these checks complete.
"""
