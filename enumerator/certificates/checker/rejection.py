"""How a check fails."""


class Rejected(Exception):
    """The certificate does not prove its claim."""


def require(fact: object, otherwise: str) -> None:
    if not fact:
        raise Rejected(otherwise)
