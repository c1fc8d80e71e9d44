"""The folder version-1 holds the chunks that release 0.1.0 stored for the commands below. It never changes."""

import json
import shutil
from pathlib import Path

import pytest

from enumerator.budget import Budget
from enumerator.parallel import sweep
from enumerator.parallel.store import Store
from tests.parallel.work import draw, other

RELEASED = Path(__file__).parent / "version-1"
COMMANDS = [
    "count pd --at T=5,R=3,P=1,S=0 --vary delta=0.3:0.9:2",
    "compare pd sh",
    "learn pd --at T=5,R=3,P=1,S=0,delta=0.9 --runs 3 --batch 200 --batches 5",
]


def forbid_work(monkeypatch):
    monkeypatch.setattr(sweep, "_run", lambda work, *_: pytest.fail(f"A {work.name} job was computed again."))


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.split()[0])
def test_the_released_chunks_give_the_fresh_result_with_no_work(command, run_json, tmp_path, monkeypatch):
    fresh = run_json(*command.split())
    forbid_work(monkeypatch)
    assert run_json(*command.split(), "--store", shutil.copytree(RELEASED, tmp_path / "store")) == fresh


def test_chunks_outlast_a_new_version_and_a_moved_function_but_not_a_revision(tmp_path, monkeypatch):
    def stored(work):
        return sweep.sweep("", work, [{"key": 0}], Budget(), store=tmp_path)

    first = stored(draw)
    monkeypatch.setattr(sweep, "_version", lambda: "99.0")
    moved = draw._replace(function=other.function)
    assert stored(moved) == first
    assert stored(moved._replace(revision=2)) == ["other"]


def test_a_new_revision_does_not_take_the_released_chunks():
    chunks = [json.loads(path.read_bytes()) for path in RELEASED.iterdir()]
    chunk = next(chunk for chunk in chunks if "count" in chunk["job"]["work"])
    job = {"work": "count", "revision": 1, "inputs": chunk["job"]["inputs"]}
    assert Store(RELEASED).load(job) == chunk["result"]
    assert Store(RELEASED).load(job | {"revision": 2}) is None
