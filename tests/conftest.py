import json
import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from enumerator.cli import main
from enumerator.parallel import supervisor


def pytest_configure(config):
    config.addinivalue_line("markers", "supervised: work runs in a supervised process, as it does for users")


def pytest_addoption(parser):
    parser.addoption("--gambit-games", type=Path, help="a folder with Gambit's sample games")
    parser.addoption("--all-figures", action="store_true", help="draw every published figure again, and compare")


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch, tmp_path_factory):
    """Sweeps keep unfinished chunks in the user's cache, and tables wrap to COLUMNS, which xdist sets."""
    monkeypatch.delenv("COLUMNS", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))


@pytest.fixture(autouse=True)
def in_this_process(request, monkeypatch):
    """Commands work here, where patches apply and imports are paid for once, unless a test is marked `supervised`."""
    if not request.node.get_closest_marker("supervised"):
        monkeypatch.setattr(supervisor, "supervise", lambda call, _max_time, progress, **_: call(progress))


@pytest.fixture(autouse=True)
def ctrl_c():
    """A job in the background ignores it, and so does a command that has been interrupted once."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def gambit_games(request):
    folder = request.config.getoption("--gambit-games")
    if folder is None:
        pytest.skip("Gambit's sample games are GPL and not shipped; pass --gambit-games=FOLDER")
    return folder


@pytest.fixture
def run(monkeypatch, capsys):
    """Run the command line in this process: `run("absorbing", "pd").out`."""

    def invoke(*arguments):
        monkeypatch.setattr(sys, "argv", ["enumerator", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code or 0, out=out, err=err)

    return invoke


@pytest.fixture
def run_json(run):
    """The JSON of a command that must succeed."""

    def invoke(*arguments):
        result = run(*arguments, "--format", "json")
        assert result.status == 0, result.err
        return json.loads(result.out)

    return invoke


@pytest.fixture
def refusal(run):
    """The message of a command that must be refused as bad input."""

    def invoke(*arguments):
        result = run(*arguments)
        assert (result.status, result.out) == (2, "")
        return result.err

    return invoke
