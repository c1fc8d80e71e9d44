from dataclasses import replace
from pathlib import Path
from typing import Unpack

from enumerator.api.options import GameOptions, prepare
from enumerator.errors import InputError
from enumerator.files import write_text
from enumerator.game.normal_form import form_of, reduced_form
from enumerator.game.readers.nfg_file import write_nfg
from enumerator.game.sources.load import Source


def export(
    game: Source, output: str | Path | None = None, *, reduced: bool = False, **options: Unpack[GameOptions]
) -> str:
    """The game's normal form in Gambit's .nfg format, also written to `output` if that is given.

    With `reduced`, a tree gives its reduced normal form even if its full one is within the limits.
    """
    if output is not None and Path(output).suffix.lower() != ".nfg":
        raise InputError(f"export writes Gambit's .nfg format, but {output} does not end in .nfg. Rename it.")
    loaded, _ = prepare(game, **options)
    if reduced:
        loaded = reduced_form(loaded)
    if form_of(loaded) == "reduced":
        loaded = replace(loaded, description=f"{loaded.description} This is the tree's reduced normal form.".strip())
    text = write_nfg(loaded)
    if output is not None:
        write_text(Path(output), text)
    return text
