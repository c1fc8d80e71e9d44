import json
import shutil
from hashlib import sha256

import pytest

import enumerator
from enumerator.budget import Budget
from enumerator.certificates.checker.certificate import Certificate


class Folder:
    """A certificate that a test may edit."""

    def __init__(self, path):
        self.path = path
        self.claim = json.loads((path / "claim.json").read_text())
        self.evidence = json.loads((path / "evidence.json").read_text())
        self.tree = [json.loads(line) for line in (path / "tree.jsonl").read_text().splitlines()]

    def rewrite_queries(self):
        """Make the files agree with the edits, so that only the mathematics is left to object."""
        for name, text, _ in Certificate(self.claim, self.evidence, Budget()).scripts():
            (self.path / "queries" / name).write_text(text)

    def save(self):
        (self.path / "claim.json").write_text(json.dumps(self.claim))
        (self.path / "evidence.json").write_text(json.dumps(self.evidence))
        (self.path / "tree.jsonl").write_text("".join(json.dumps(node) + "\n" for node in self.tree))

    def rejection(self):
        self.save()
        result = enumerator.verify(self.path)
        assert (result.verified, result.claim) == (False, None)
        return result.failed[0].reason


@pytest.fixture(scope="session")
def originals(tmp_path_factory):
    return tmp_path_factory.mktemp("certificates")


@pytest.fixture
def copy_of(originals, tmp_path):
    """`copy_of("absorbing", "pd")` is a fresh copy of a certificate that is written only once."""

    def copy(command, game, **options):
        original = originals / sha256(repr([command, game, options]).encode()).hexdigest()[:16]
        if not original.exists():
            getattr(enumerator, command)(game, certificate=original, **options)
        return Folder(shutil.copytree(original, tmp_path / original.name))

    return copy


@pytest.fixture
def pd(copy_of):
    return copy_of("absorbing", "pd")
