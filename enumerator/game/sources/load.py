"""From what a user names to a game: a built-in, an ordering or a file."""

import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache
from pathlib import Path

from enumerator.algebra.polynomials import DELTA
from enumerator.errors import InputError, excerpt, unknown
from enumerator.files import read_text
from enumerator.game.assumptions import Values, parse_values, restrict, typed_values
from enumerator.game.build import errors_in, make_game
from enumerator.game.expressions import is_one_of, names_in
from enumerator.game.game import Game
from enumerator.game.rates import check_unequal, named_unequal, with_error, with_unequal
from enumerator.game.readers.efg_file import parse_efg
from enumerator.game.readers.nfg_file import parse_nfg
from enumerator.game.readers.toml_file import parse_toml
from enumerator.game.sources.generated import GENERATED, generate
from enumerator.game.sources.groups import GROUPS, ORDINAL, ordinal_game
from enumerator.game.tables import SUFFIXES

Source = str | Path | Game
Unequal = bool | Sequence[str]
"""Whether each player has its own discount factor, or names that imply a rate for each, such as `epsilon1`."""
ErrorRate = str | float | Fraction | None

_PARSERS: dict[str, Callable[[str, str], Game]] = {
    ".toml": parse_toml,
    ".nfg": parse_nfg,
    ".efg": parse_efg,
}
_SUFFIXES = (*_PARSERS, *SUFFIXES, ".npy")
_PACKAGE = Path(__file__).parents[2]
# The wheel carries the folder inside the package; a checkout keeps it beside the package.
_ENCODINGS = _PACKAGE / "encodings" if (_PACKAGE / "encodings").is_dir() else _PACKAGE.parent / "encodings"


def load(
    game: Source,
    *,
    assume: str | Iterable[str] = (),
    at: Values = "",
    actions: int | None = None,
    players: int | None = None,
    unequal: Unequal = False,
    error: ErrorRate = None,
    settings: Sequence[str] = (),
) -> Game:
    """The game, narrowed by `assume` and `at`. `actions` and `players` size a generated game.

    `unequal` gives each player its own discount factor, as naming `delta1` does. `error` is the chance that an action
    is replaced by another: a number, or a new parameter's name.
    """
    assumptions = [assume] if isinstance(assume, str) else list(assume)
    sizes = {option: size for option, size in (("actions", actions), ("players", players)) if size is not None}
    found, at = _made(game, sizes, at)
    asked = [DELTA] * unequal if isinstance(unequal, bool) else unequal
    named = named_unequal(found, [*asked, *assumptions, *(name for name, _ in typed_values(at))])
    found = with_unequal(found, [*asked, *named])
    found = restrict(found if error is None else with_error(found, error), assumptions, at, settings)
    check_unequal(found)
    return found


def _made(game: Source, sizes: dict[str, int], at: Values) -> tuple[Game, Values]:
    """The game, and the values that a generator does not take for itself."""
    name = _name(game) if isinstance(game, str) else ""
    taken = GENERATED[name].parameters if name in GENERATED else ()
    own = [pair for pair in typed_values(at) if is_one_of(pair[0], taken)]
    if not sizes and not own:
        return game if isinstance(game, Game) else _find(str(game).strip()), at
    rest = ",".join("=".join(pair) for pair in typed_values(at) if pair not in own)
    return generate(name, sizes, parse_values(",".join(map("=".join, own)), taken)), rest


def builtin_names() -> list[str]:
    return sorted([*GENERATED, *(path.stem for path in _ENCODINGS.glob("*.toml"))])


def _name(text: str) -> str:
    return re.sub("[ _]", "-", text.strip().lower())


@cache
def _builtin(name: str) -> Game:
    if name in ORDINAL:
        return ordinal_game(*map(_builtin, ORDINAL[name]))
    if name in GENERATED:
        return generate(name, {}, {})
    return parse_toml((_ENCODINGS / f"{name}.toml").read_text(encoding="utf-8"), name)


def _find(text: str) -> Game:
    path = Path(text)
    if path.suffix.lower() in _SUFFIXES:
        return _read(path)
    if re.search("[<>=≥≤]", text):
        return _ordering(text)
    if _name(text) in ORDINAL or _name(text) in builtin_names():
        return _builtin(_name(text))
    if _name(text) in GROUPS:
        raise InputError(
            f"{text} is a group of games, which compare takes. Name one, such as {GROUPS[_name(text)][1]}."
        )
    if path.suffix or "/" in text:
        raise InputError(f"Cannot tell the format of {excerpt(text)}. Game files end in {', '.join(_SUFFIXES)}.")
    raise unknown("game", text, [*builtin_names(), *GROUPS])


def _read(path: Path) -> Game:
    if path.suffix.lower() not in _PARSERS:
        from enumerator.game.readers.table_file import read_array_game, read_table_game

        return read_array_game(path) if path.suffix.lower() == ".npy" else read_table_game(path)
    text = read_text(path)
    with errors_in(str(path)):
        return _PARSERS[path.suffix.lower()](text, path.stem)


def _ordering(text: str) -> Game:
    typed = {name.upper() for name in names_in(text)}
    if missing := [name for name in "TRPS" if name not in typed]:
        raise InputError(
            f"{', '.join(missing)} {'is' if len(missing) == 1 else 'are'} missing from the ordering "
            f"'{excerpt(text)}'. It must place all of T, R, P and S, as in T>R>P>S."
        )
    payoffs = [("P", "P"), ("T", "S"), ("S", "T"), ("R", "R")]
    return make_game("Symmetric 2×2 game", [("D", "C")] * 2, payoffs, assume=[text], cooperate=(1, 1))
