from pathlib import Path
from typing import Unpack

from enumerator.api.options import GameOptions, prepare
from enumerator.errors import InputError
from enumerator.files import write_text
from enumerator.game.readers.nfg_file import write_nfg
from enumerator.game.sources.load import Source


def export(game: Source, output: str | Path | None = None, **options: Unpack[GameOptions]) -> str:
    """The game's normal form in Gambit's .nfg format, also written to `output` if that is given."""
    if output is not None and Path(output).suffix.lower() != ".nfg":
        raise InputError(f"export writes Gambit's .nfg format, but {output} does not end in .nfg. Rename it.")
    text = write_nfg(prepare(game, **options)[0])
    if output is not None:
        write_text(Path(output), text)
    return text
