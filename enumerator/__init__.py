"""An exact enumerator of the equilibria that learning agents can settle in."""

import lazy_loader

# The names in __init__.pyi load on first use, so that each command imports only what it needs.
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'enumerator' has no attribute '{name}'")
    # First, because `_load` leaves the bare function where other threads would find it.
    from enumerator.api.calls import public

    found = _load(name)
    if found.__module__.startswith("enumerator.api.") and not isinstance(found, type):
        found = globals()[name] = public(found)
    return found
