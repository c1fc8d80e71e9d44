import errno
from pathlib import Path

import pytest

import enumerator


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_certificate_replaces_an_older_one_whole(pd, tmp_path):
    enumerator.absorbing("sh", memory=0, certificate=pd.path)
    result = enumerator.verify(pd.path)
    assert (result.claim["game"]["name"], result.queries) == ("Stag hunt", len(contents(pd.path / "queries")))
    assert list(tmp_path.iterdir()) == [pd.path]


@pytest.mark.parametrize("name", ["notes.txt", "queries/mine.smt2"])
def test_a_certificate_with_other_files_is_left_alone(pd, refusal, name):
    (pd.path / name).write_text("mine")
    before = contents(pd.path)
    assert name in refusal("absorbing", "sh", "--certificate", pd.path)
    assert contents(pd.path) == before


def test_files_and_folders_of_other_kinds_are_left_alone(tmp_path, refusal, monkeypatch):
    (tmp_path / "claim.json").write_text('{"insurance": true}')
    before = contents(tmp_path)
    assert "not a certificate" in refusal("absorbing", "pd", "--certificate", tmp_path)
    assert "is a file" in refusal("absorbing", "pd", "--certificate", tmp_path / "claim.json")
    assert "there is no folder" in refusal("absorbing", "pd", "--certificate", tmp_path / "a" / "b")
    monkeypatch.chdir(tmp_path)
    assert "working folder" in refusal("absorbing", "pd", "--certificate", ".")
    assert contents(tmp_path) == before


@pytest.mark.parametrize("method", ["write_text", "rename"])
@pytest.mark.parametrize(("error", "status"), [(OSError(errno.ENOSPC, "No space"), 2), (KeyboardInterrupt(), 130)])
def test_a_failed_write_keeps_the_good_certificate(pd, tmp_path, run, monkeypatch, method, error, status):
    before, original = contents(tmp_path), getattr(Path, method)

    def failing(path, *arguments, **options):
        if path.name in ("core-3.smt2", "new"):
            raise error
        return original(path, *arguments, **options)

    monkeypatch.setattr(Path, method, failing)
    assert run("absorbing", "sh", "--certificate", pd.path).status == status
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["pd", "--cc"], "whole census"),
        (["bertrand", "--actions", "32", "--memory", "0"], "at most 1,000 outcomes"),
        (["pd", "--memory", "2", "--at", "T=5,R=3,P=1,S=0,delta=0.9,epsilon=0.1"], "at most 5,000 candidates"),
        (["pd", "--memory", "2", "--weak"], "or a tree, and this game has about 4.3e9"),
        (["pd", "--memory", "5", "--view", "own"], "at most 512 states, and this game has 1,024"),
    ],
)
def test_what_cannot_be_certified_is_refused(tmp_path, refusal, arguments, cause):
    assert cause in refusal("absorbing", *arguments, "--certificate", tmp_path / "proof")
    assert contents(tmp_path) == {}


def test_an_undecided_census_gets_no_certificate(tmp_path, run):
    assert run("absorbing", "sh", "--max-time", 1e-9, "--certificate", tmp_path / "proof").status == 3
    assert contents(tmp_path) == {}
