from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from enumerator.api.options import RepeatedOptions, prepare_repeated, several, varying
from enumerator.cells.explorer import Explorer, explorer
from enumerator.errors import InputError
from enumerator.files import write_text
from enumerator.game.sources.load import Source
from enumerator.render.views.report import to_page


def report(
    game: Source, output: str | Path, *, vary: str | Sequence[str] = (), **options: Unpack[RepeatedOptions]
) -> Explorer:
    """Write one HTML page that works offline, and return the results that it shows.

    It has searchable condition tables, and for a small game its regions and a phase diagram with a δ slider.
    `vary` gives the diagram's axes, as in `phase`.
    """
    if (path := Path(output)).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"A report is a web page, but {path.name} does not end in .html.")
    repeated, budget = prepare_repeated(game, **varying(vary, options))
    result = explorer(repeated, several(vary), budget)
    write_text(path, to_page(result))
    return result
