"""Finished chunks on disk. A chunk is found by its job's whole description, so sweeps cannot mix."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from enumerator.errors import InputError
from enumerator.files import write_text

FORMAT = 1

Job = dict[str, Any]
"""All that decides a result: the name of the `work`, its `revision` and the `inputs`."""

# Version 0.1.0 named work by its function, and gave its own version in place of revision 1.
_FIRST_NAMES = {
    "compare": "enumerator.repeated.compare._job",
    "count": "enumerator.repeated.count._count_job",
    "learn": "enumerator.learning.jobs.work",
}


@dataclass(frozen=True)
class Store:
    """A folder that the user chose. Its chunks stay."""

    folder: Path

    def load(self, job: Job) -> Any:
        """The job's result, or None. A damaged chunk, or one of another format or job, counts as missing."""
        for key in _keys(job):
            with suppress(OSError, ValueError, TypeError, KeyError, RecursionError):
                chunk = json.loads(self._path(key).read_bytes())
                if chunk["format"] == FORMAT and json.dumps(chunk["job"]) == json.dumps(key):
                    return chunk["result"]
        return None

    def save(self, job: Job, result: Any) -> None:
        write_text(self._path(job), json.dumps({"format": FORMAT, "job": job, "result": result}))

    def finish(self, jobs: Iterable[Job]) -> None:
        """Called once every job of a sweep has its result."""

    def _path(self, job: Job) -> Path:
        return self.folder / f"{sha256(json.dumps(job).encode()).hexdigest()[:32]}.json"


class Cache(Store):
    """Holds chunks only until their sweep ends. Nobody asked for it, so a failure to write it is no error."""

    def save(self, job: Job, result: Any) -> None:
        with suppress(OSError, InputError):
            self.folder.mkdir(parents=True, exist_ok=True)
            super().save(job, result)

    def finish(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            for key in _keys(job):
                with suppress(OSError):
                    self._path(key).unlink()


def _keys(job: Job) -> Iterator[Job]:
    """Each description under which some release has stored this job's result."""
    yield job
    if job["revision"] == 1 and job["work"] in _FIRST_NAMES:
        yield {"work": _FIRST_NAMES[job["work"]], "version": "0.1.0", "inputs": job["inputs"]}


def open_store(folder: str | Path | None) -> Store:
    if folder is None:
        try:
            return Cache(Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "enumerator", "chunks"))
        except RuntimeError:  # a user without a home, as in some containers
            return Cache(Path(os.devnull))
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot use {folder} as the folder for --store: {error.strerror}.") from None
    return Store(Path(folder))
