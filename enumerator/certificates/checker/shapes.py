"""The parts that a certificate may have. Anything else would be reported as verified without being checked."""

from collections.abc import Mapping
from typing import Any

from enumerator.certificates.checker.rejection import require

VERSIONS = (1, 2)
"""Version 2 only adds optional keys and lists by player, so one checker reads both."""

# A type stands for a value, `[shape]` for a list, and `{str: shape}` for an object with any keys. `(shape,)` is a
# value or a list of them, and a key that ends in `?` may be left out.
_CONDITIONS, _WITNESS = [str], {str: str}
_PLAIN_GAME = {
    "name": str,
    "actions": [[str]],
    "payoffs": [[str]],
    "parameters": [str],
    "assumptions": _CONDITIONS,
    "delta": str,
    "epsilon": str,
    "memory": int,
    "learner": str,
}
_BRANCH = {"chance": str, "payoffs": [str], "next?": str, "leaf?": str}
_ANY_GAME = {key: shape for key, shape in _PLAIN_GAME.items() if key != "payoffs"} | {
    "payoffs?": [[str]],
    "states?": [{"name": str, "actions": [[str]], "outcomes": [[_BRANCH]]}],
    "leaves?": [str],
    "delta": (str,),
    "epsilon": (str,),
    "memory": (int,),
    "error?": str,
    "view?": str,
    "cooperate?": [str],
    "turns?": bool,
    "weak?": bool,
    "patient?": bool,
    "symmetric?": bool,
}
_FIRST_CLAIM = {
    "format": str,
    "version": int,
    "game": _PLAIN_GAME,
    "groups": [{"conditions": _CONDITIONS, "witness": _WITNESS}],
    "profiles": [{"strategies": [str], "group": int}],
}
_SECOND_CLAIM = _FIRST_CLAIM | {
    "game": _ANY_GAME,
    "groups": [{"conditions": _CONDITIONS, "witness?": _WITNESS}],
}
_REGIONS = {
    "regions": [{"number": int, "pieces": [_CONDITIONS], "witness": _WITNESS, "groups": [int], "edges": [int]}],
    "edges": [{"player": int, "opponents": [str], "response": str}],
}
_PLAYS = {"recovers": bool, "ordered": bool, "plays": [{"cycle": [[str]], "pieces": [_CONDITIONS]}]}
_EVIDENCE = {"values": [[[str]]], "products": [[str]], "cores": [_CONDITIONS], "edges?": [[[int]]]}
_KINDS = {str: "text", int: "a whole number", bool: "true or false"}


def require_claim_shape(claim: Mapping[str, Any]) -> None:
    shape = _FIRST_CLAIM if claim["version"] == 1 else _SECOND_CLAIM | (_PLAYS if "plays" in claim else {})
    require_shape(claim, shape | _REGIONS if "regions" in claim else shape, "claim")


def require_evidence_shape(evidence: Mapping[str, Any]) -> None:
    require_shape(evidence, _EVIDENCE, "evidence")


def require_shape(value: Any, shape: Any, place: str) -> None:
    if isinstance(shape, list):
        require(isinstance(value, list | tuple), f"{place} is not a list")
        for index, entry in enumerate(value):
            require_shape(entry, shape[0], f"{place}[{index}]")
    elif isinstance(shape, dict):
        require(isinstance(value, dict), f"{place} is not an object")
        named = dict.fromkeys(value, shape[str]) if str in shape else shape
        fields = {key.removesuffix("?"): field for key, field in named.items()}
        for key in value:
            require(key in fields, f"{place} has the unknown key '{key}', which would go unchecked")
        for key, field in fields.items():
            if key in value:
                require_shape(value[key], field, f"{place}.{key}")
            else:
                require(key not in named, f"{place} lacks the key '{key}'")
    elif isinstance(shape, tuple):
        require_shape(value, list(shape) if isinstance(value, list) else shape[0], place)
    else:
        require(type(value) is shape, f"{place} is not {_KINDS[shape]}")
