"""The list of commands, and what holds for all of them."""

from copy import copy
from functools import partial

import click

from enumerator.cli.running import find_command, run_supervised
from enumerator.errors import InputError, excerpt

_COMMANDS = (
    *("games", "sustain", "absorbing", "responses", "check", "compare", "count", "find"),
    *("regions", "network", "draw", "phase", "report", "learn", "equilibria", "flow", "bifurcate", "verify", "export"),
)


class _Commands(click.Group):
    """Imports a command's module only when it is asked for, and runs the command under supervision."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return find_command(cmd_name) if cmd_name in _COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, arguments = super().resolve_command(ctx, args)
        if name and command:
            command = copy(command)
            command.callback = partial(_run, name, list(arguments))
        return name, command, arguments


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="equilibrium-enumerator", prog_name="enumerator")
def cli() -> None:
    """Enumerate, exactly, the equilibria that learning agents can settle in.

    GAME is a built-in name, an ordering such as "T>R>P>S", or a game file.
    The exit status is 0 when done, 2 for bad input or a limit, and 3 if something is left undecided.
    """


def _run(name: str, arguments: list[str], /, **_options: object) -> None:
    context = click.get_current_context()
    _refuse_repeats(context, arguments)
    context.exit(run_supervised(context, name, arguments))


def _refuse_repeats(context: click.Context, arguments: list[str]) -> None:
    """Click keeps an option's last value and drops the others. Parsing it as repeatable shows them all."""
    probe = copy(context.command)
    probe.params = list(map(copy, probe.params))
    single = [option for option in probe.params if isinstance(option, click.Option) and not option.multiple]
    for option in single:
        option.multiple = True
    given, _, _ = probe.make_parser(context).parse_args(list(arguments))
    for option in single:
        typed = given.get(option.name or "", [])
        values = {option.type.convert(text, option, context): text for text in typed}
        if len(values) > 1:
            first, second, *_ = (excerpt(str(text)) for text in values.values())
            if option.secondary_opts:
                raise InputError(f"{option.opts[0]} and {option.secondary_opts[0]} are both given. Keep one.")
            raise InputError(f"{option.opts[0]} takes one value, but is given both {first} and {second}. Keep one.")
