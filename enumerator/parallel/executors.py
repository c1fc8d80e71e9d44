"""Local workers and a Dask cluster, both behind `concurrent.futures.Executor`."""

import asyncio
import logging
import multiprocessing
import os
import signal
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from importlib.metadata import version
from multiprocessing.connection import Connection, wait
from threading import Thread
from typing import Any

from enumerator.errors import InputError, excerpt
from enumerator.parallel.worker import die_with

CONNECT_SECONDS = 4  # a scheduler that is up answers in milliseconds

_RESUME = "Run the same command again to resume."


@contextmanager
def local_workers(count: int) -> Iterator[Executor]:
    """Processes that end as soon as the block does, even in the middle of a job."""
    heard, stop = multiprocessing.Pipe(duplex=False)
    with heard, stop, ProcessPoolExecutor(count, initializer=_follow_parent, initargs=(heard,)) as executor:
        try:
            yield executor
        except BrokenExecutor:
            raise InputError(f"A worker process died, perhaps for lack of memory. Lower --jobs. {_RESUME}") from None
        finally:
            stop.send_bytes(b"")


def _follow_parent(stop: Connection) -> None:
    """Leave Ctrl-C to the parent, and exit when it says so or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    parent = multiprocessing.parent_process()
    assert parent is not None
    die_with(parent.sentinel)

    def watch() -> None:
        wait([stop, parent.sentinel])
        os._exit(0)

    Thread(target=watch, daemon=True).start()


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    """The workers of a running Dask scheduler, which gives a lost worker's jobs to the others."""
    try:
        from distributed import Client, KilledWorker
        from distributed.utils import silence_logging_cmgr
    except ImportError:
        raise InputError('--scheduler needs Dask: pip install "dask[distributed]".') from None
    try:
        # On its own thread, because a notebook already runs an event loop on this one.
        with ThreadPoolExecutor() as thread:
            theirs = thread.submit(asyncio.run, _dask_version(address)).result()
        if theirs != (ours := version("distributed")):
            raise InputError(
                f"The scheduler at '{excerpt(address)}' runs Dask {excerpt(theirs)}, and this is Dask {ours}. "
                "Install the same version on every machine."
            )
        client: Any = Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
    except InputError:
        raise
    except Exception as error:
        # Whatever answers at a wrong address decides which exception Dask raises.
        raise InputError(
            f"Cannot reach a Dask scheduler at '{excerpt(address)}': {excerpt(str(error) or 'no answer', 200)}. "
            "Start one with `dask scheduler` and give the address that it prints, such as tcp://127.0.0.1:8786."
        ) from None
    try:
        # Dask logs tracebacks for failures that it recovers from, or that are reported below.
        with silence_logging_cmgr(logging.CRITICAL), client:
            yield client.get_executor(pure=False)
    except (CancelledError, KilledWorker):
        raise InputError(f"The cluster at {address} lost its scheduler or too many workers. {_RESUME}") from None
    except ImportError as error:
        raise InputError(f"A worker cannot import {error.name}. Install this package on every worker.") from None


async def _dask_version(address: str) -> str:
    """A `Client` would hang on a scheduler of another version, and on a server that connects and then says nothing."""
    from distributed import Security, rpc

    security: Any = Security()  # type: ignore[no-untyped-call]
    scheduler: Any = rpc(address, connection_args=security.get_connection_args("client"))  # type: ignore[no-untyped-call]
    async with scheduler:
        versions = await asyncio.wait_for(scheduler.versions(), CONNECT_SECONDS)
    return str(versions["packages"]["distributed"])
