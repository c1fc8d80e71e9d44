import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from enumerator.cli import main


def pytest_addoption(parser):
    parser.addoption("--gambit-games", type=Path, help="a folder with Gambit's sample games")


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch, tmp_path_factory):
    """Sweeps keep unfinished chunks in the user's cache, and tables wrap to COLUMNS, which xdist sets."""
    monkeypatch.delenv("COLUMNS", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))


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
