"""The process that works under a supervisor: it makes each call that it is sent, and reports back."""

import os
import pickle
import signal
import sys
from collections.abc import Callable
from functools import partial
from threading import Thread
from typing import IO, Any, Literal, NoReturn

from enumerator import budget
from enumerator.budget import Progress
from enumerator.errors import InputError, Undecided

Call = Callable[[Progress], Any]
"""Work, which is given the function that it reports its progress to."""
Message = Literal["progress", "value", "error", "unreadable", "died"]


class _Stopped(BaseException):
    """Unwinds the work, so that it removes its scratch files."""


def send(stream: IO[bytes], kind: Message, content: object = None) -> None:
    """The content is pickled apart, so that a thread can receive it without importing anything."""
    pickle.dump((kind, pickle.dumps(content)), stream)
    stream.flush()


def die_with(pipe: int) -> None:
    """On Linux, have the kernel end this process when the pipe's other end closes. Nothing may be sent on it.

    Elsewhere a thread must watch, and that waits for any library call that holds the interpreter's lock.
    """
    if sys.platform == "linux":
        import fcntl

        signal.signal(signal.SIGIO, signal.SIG_DFL)
        fcntl.fcntl(pipe, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(pipe, fcntl.F_SETFL, fcntl.fcntl(pipe, fcntl.F_GETFL) | os.O_ASYNC)


def serve_one(call: Call, lifeline: int, answers: int) -> NoReturn:
    """The life of a forked worker, which has inherited its call and must never return into the caller's code."""
    try:
        _obey_supervisor()
        die_with(lifeline)
        Thread(target=_exit_after, args=(partial(os.read, lifeline, 1),), daemon=True).start()
        _answer(call, os.fdopen(answers, "wb"))
    finally:
        os._exit(0)


def serve(lifeline: int | None) -> NoReturn:
    """The life of a fresh interpreter, which takes calls on standard input until that closes."""
    from queue import SimpleQueue

    # Copies, so that nothing else in this process or its children reads a request or prints into an answer.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for standard in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    waiting: SimpleQueue[tuple[str, dict[str, str], bytes]] = SimpleQueue()

    def listen() -> None:
        while True:
            waiting.put(pickle.load(requests))

    try:
        _obey_supervisor()
        if lifeline is not None:
            die_with(lifeline)
        Thread(target=_exit_after, args=(listen,), daemon=True).start()
        while True:
            folder, environment, pickled = waiting.get()
            try:
                os.chdir(folder)
                os.environ.clear()
                os.environ.update(environment)
                call = pickle.loads(pickled)
            except Exception:
                send(answers, "unreadable")
            else:
                _answer(call, answers)
    finally:
        os._exit(0)


def _obey_supervisor() -> None:
    def stop(*_: object) -> None:
        raise _Stopped

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, stop)


def _exit_after(wait: Callable[[], object]) -> None:
    try:
        wait()
    finally:
        os._exit(0)


def _answer(call: Call, answers: IO[bytes]) -> None:
    budget.start_run()
    try:
        send(answers, "value", call(lambda *step: send(answers, "progress", step)))
    except Exception as error:
        send(answers, "error", _portable(error))


def _portable(error: Exception) -> Exception:
    """Tracebacks do not pickle, so a fault carries its own as text."""
    from traceback import format_exception

    if isinstance(error, InputError | Undecided):
        return error
    trace = "".join(format_exception(error))
    try:
        copy: Exception = pickle.loads(pickle.dumps(error))
    except Exception:
        return RuntimeError(trace)
    copy.add_note(f"In the working process:\n{trace}")
    return copy
