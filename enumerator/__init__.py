"""An exact enumerator of the equilibria that learning agents can settle in."""

import lazy_loader

import enumerator.games  # noqa: F401

# `enumerator.games` is the public function. Python binds a subpackage's name on its first import only.
del globals()["games"]

# The names in __init__.pyi load on first use, so that each command imports only what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
