"""The parts that a certificate may have. Anything else would be reported as verified without being checked."""

from collections.abc import Mapping
from typing import Any

from enumerator.certificates.checker.game import require

# A type stands for a value, `[shape]` for a list, and `{str: shape}` for an object with any keys.
_CONDITIONS, _WITNESS = [str], {str: str}
CENSUS_CLAIM = {
    "format": str,
    "version": int,
    "game": {
        "name": str,
        "actions": [[str]],
        "payoffs": [[str]],
        "parameters": [str],
        "assumptions": _CONDITIONS,
        "delta": str,
        "epsilon": str,
        "memory": int,
        "learner": str,
    },
    "groups": [{"conditions": _CONDITIONS, "witness": _WITNESS}],
    "profiles": [{"strategies": [str], "group": int}],
}
REGIONS_CLAIM = CENSUS_CLAIM | {
    "regions": [{"number": int, "pieces": [_CONDITIONS], "witness": _WITNESS, "groups": [int], "edges": [int]}],
    "edges": [{"player": int, "opponents": [str], "response": str}],
}
EVIDENCE = {"values": [[[str]]], "products": [[str]], "cores": [_CONDITIONS]}
EVIDENCE_WITH_EDGES = EVIDENCE | {"edges": [[[int]]]}


def require_claim_shape(claim: Mapping[str, Any]) -> None:
    require_shape(claim, REGIONS_CLAIM if "regions" in claim else CENSUS_CLAIM, "claim")


def require_evidence_shape(evidence: Mapping[str, Any]) -> None:
    """A census has no edges, so its evidence may leave that key out."""
    require_shape(evidence, EVIDENCE_WITH_EDGES if "edges" in evidence else EVIDENCE, "evidence")


def require_shape(value: Any, shape: Any, place: str) -> None:
    if isinstance(shape, list):
        require(isinstance(value, list | tuple), f"{place} is not a list")
        for index, entry in enumerate(value):
            require_shape(entry, shape[0], f"{place}[{index}]")
    elif isinstance(shape, dict):
        require(isinstance(value, dict), f"{place} is not an object")
        fields = dict.fromkeys(value, shape[str]) if str in shape else shape
        for key in value:
            require(key in fields, f"{place} has the unknown key '{key}', which would go unchecked")
        for key, field in fields.items():
            require(key in value, f"{place} lacks the key '{key}'")
            require_shape(value[key], field, f"{place}.{key}")
    else:
        require(type(value) is shape, f"{place} is not {'text' if shape is str else 'a whole number'}")
