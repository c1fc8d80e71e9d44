"""The options of commands that run as a sweep of jobs."""

from pathlib import Path

import click

from enumerator.cli.options import stacked

sweep_options = stacked(
    click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address."),
    click.option(
        "--store",
        type=click.Path(file_okay=False, path_type=Path),
        metavar="FOLDER",
        help="Keep finished chunks here. By default they stay in your cache until the sweep ends.",
    ),
)
