from pathlib import Path
from typing import Any

import click

import enumerator
from enumerator.cli.options import budget_options, limit_option, reported
from enumerator.errors import InputError

certificate_option = click.option(
    "--certificate",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Write evidence for the result, which `verify` checks.",
)


@click.command()
@reported()
@click.argument("folder", type=click.Path(path_type=Path))
@limit_option
@budget_options
def verify(folder: Path, **options: Any) -> object:
    """Check a certificate that --certificate wrote.

    The exit status is 0 if it is verified, 2 if it is rejected, and 3 if cvc5 leaves a query undecided.
    """
    result = enumerator.verify(folder, **options)
    if result.failed:
        # The report is printed first, and the context closes after it.
        click.get_current_context().call_on_close(lambda: _reject(folder))
    return result


def _reject(folder: Path) -> None:
    raise InputError(f"The certificate in {folder} is rejected; the output gives the reason.")
