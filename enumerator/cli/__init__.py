"""The `enumerator` command. Each module here parses one command's options and calls one library function."""

import gc
import os
import re
import sys
from importlib import import_module

import click

from enumerator.errors import InputError, Undecided

_COMMANDS = (
    *("games", "absorbing", "responses", "check", "compare", "count", "find"),
    *("regions", "network", "draw", "phase", "report", "learn", "equilibria", "flow", "bifurcate", "verify", "export"),
)
_INTERRUPTED_STATUS = 130


class _Commands(click.Group):
    """Imports a command's module only when it is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="equilibrium-enumerator", prog_name="enumerator")
def cli() -> None:
    """Enumerate, exactly, the equilibria that learning agents can settle in.

    GAME is a built-in name, an ordering such as "T>R>P>S", or a .toml, .csv, .nfg or .efg file.
    The exit status is 0 when done, 2 for bad input or a limit, and 3 if something is left undecided.
    """


def main() -> None:
    # Our matrices are small, so BLAS threads only add start-up time and contention.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A census holds millions of objects without cycles, which the collector would scan again and again.
    gc.set_threshold(200_000)
    # Exact results can have any number of digits. The length of input is limited where it is read.
    sys.set_int_max_str_digits(0)
    try:
        sys.exit(cli.main(prog_name="enumerator", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        _fail("Interrupted.", _INTERRUPTED_STATUS)
    except InputError as error:
        _fail(f"Error: {error}", 2)
    except Undecided as error:
        _fail(f"Undecided: {error}. Raise --timeout or --max-time.", 3)
    except OSError as error:
        _fail(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}.", 2)


def _fail(message: str, status: int) -> None:
    # Messages quote users' files, whose control characters must not reach the terminal.
    click.echo(re.sub("[\x00-\x09\x0b-\x1f\x7f-\x9f]", "?", message), err=True)
    sys.exit(status)
