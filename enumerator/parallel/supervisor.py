"""The one place that enforces the time limit and Ctrl-C.

FLINT and compiled loops cannot be interrupted, so the work runs in another process, which this one can kill.
A `Budget` ends a little earlier, which lets work that watches it return what it has.
"""

import atexit
import os
import pickle
import signal
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic
from typing import IO, Any, TypeVar

from enumerator.budget import Progress, out_of_time
from enumerator.errors import InputError
from enumerator.parallel.worker import Call, Message, serve_one

_Value = TypeVar("_Value")

_GRACE_SECONDS = 0.75  # past the limit, so that even the shortest leaves time to start and to report
_TIDYING_SECONDS = 0.25  # between the request to stop and the kill
_WAKING_SECONDS = 0.2  # Windows delivers Ctrl-C only between waits
_REUSE_SECONDS = 10.0  # after a longer call, the memory that a worker holds matters more than its start


class _Unsendable(Exception):
    """The call holds something that only this process knows, such as a generator or a class from its script."""


def supervise(
    call: Callable[[Progress], _Value], max_time: float, progress: Progress | None, *, fork: bool = False
) -> _Value:
    """The value of `call`, or its exception, or `Undecided` once `max_time` has passed. `progress` is called here.

    A fresh interpreter does the work. That is safe beside threads, does not import the user's script, and is kept
    for the next call with all that it has imported and compiled. A process that is itself fresh may `fork` instead.
    """
    started, can_fork = monotonic(), hasattr(os, "fork")
    value: _Value
    if not (fork and can_fork):
        with suppress(_Unsendable):
            value = _Spawned.given(call).outcome(started, max_time, progress)
            return value
    if not can_fork:
        return call(progress or (lambda *_: None))
    value = _Forked(call).outcome(started, max_time, progress)
    return value


class _Worker:
    """The supervisor's end of a working process."""

    def __init__(self, answers: IO[bytes]) -> None:
        self._messages: SimpleQueue[tuple[Message, bytes]] = SimpleQueue()
        # A thread, because Windows cannot wait on a pipe with a timeout.
        self._listener = Thread(target=self._listen, args=(answers,), daemon=True)
        self._listener.start()

    def outcome(self, started: float, max_time: float, progress: Progress | None) -> Any:
        try:
            kind, content = self._last_message(started, max_time, progress)
        except BaseException:
            self._stop()
            raise
        if kind == "died":
            self.kill()
            raise InputError("The working process died, perhaps for lack of memory. Try a smaller request.")
        self._release(monotonic() - started)
        if kind == "unreadable":
            raise _Unsendable
        if kind == "error":
            raise pickle.loads(content)
        return pickle.loads(content)

    def kill(self) -> None:
        raise NotImplementedError

    def _terminate(self) -> None:
        raise NotImplementedError

    def _release(self, seconds: float) -> None:
        """Called when the worker has answered, after this long."""
        self.kill()

    def _stop(self) -> None:
        try:
            self._terminate()
            self._listener.join(_TIDYING_SECONDS)
        finally:
            self.kill()

    def _last_message(self, started: float, max_time: float, progress: Progress | None) -> tuple[Message, bytes]:
        while (left := started + max_time + _GRACE_SECONDS - monotonic()) > 0:
            try:
                kind, content = self._messages.get(timeout=min(left, _WAKING_SECONDS))
            except Empty:
                continue
            if kind != "progress":
                return kind, content
            if progress:
                progress(*pickle.loads(content))
        raise out_of_time(max_time)

    def _listen(self, answers: IO[bytes]) -> None:
        with answers, suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._messages.put(pickle.load(answers))
        self._messages.put(("died", b""))


class _Forked(_Worker):
    def __init__(self, call: Call) -> None:
        (lifeline, self._lifeline), (answers, answering) = os.pipe(), os.pipe()
        # Held back until the worker has chosen to ignore it.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            self._pid = os.fork()
            if not self._pid:
                os.close(self._lifeline)
                os.close(answers)
                serve_one(call, lifeline, answering)
            os.close(lifeline)
            os.close(answering)
            super().__init__(os.fdopen(answers, "rb"))
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def kill(self) -> None:
        # A caller that ignores SIGCHLD has its children reaped for it.
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(self._pid, signal.SIGKILL)
            os.waitpid(self._pid, 0)
        os.close(self._lifeline)

    def _terminate(self) -> None:
        with suppress(ProcessLookupError):
            os.kill(self._pid, signal.SIGTERM)


class _Spawned(_Worker):
    def __init__(self) -> None:
        from subprocess import PIPE, Popen

        lifeline, self._lifeline = os.pipe()
        passed = lifeline if os.name == "posix" else None
        path = [os.path.abspath(entry) for entry in sys.path]  # noqa: PTH100
        script = f"import sys; sys.path[:] = {path!r}; from enumerator.parallel.worker import serve; serve({passed})"
        self._process = Popen(
            [sys.executable, "-c", script],
            stdin=PIPE,
            stdout=PIPE,
            pass_fds=() if passed is None else (passed,),
            start_new_session=True,
        )
        os.close(lifeline)
        assert self._process.stdin and self._process.stdout
        self._requests = self._process.stdin
        super().__init__(self._process.stdout)

    @classmethod
    def given(cls, call: Call) -> "_Spawned":
        """An idle worker or a new one, to which the call is on its way."""
        worker = cls._idle() or cls()
        # On a thread, because pickling a large game takes seconds, and those count too.
        Thread(target=worker._send, args=(call,), daemon=True).start()
        return worker

    def _send(self, call: Call) -> None:
        try:
            request = os.getcwd(), dict(os.environ), pickle.dumps(call)  # noqa: PTH109
        except Exception:
            self._messages.put(("unreadable", b""))
            return
        # The worker may have died, which its listener reports, or have been killed meanwhile.
        with suppress(OSError, ValueError):
            self._requests.write(pickle.dumps(request))
            self._requests.flush()

    @staticmethod
    def _idle() -> "_Spawned | None":
        with suppress(IndexError):
            while (worker := _IDLE[os.getpid()].pop())._process.poll() is not None:
                worker.kill()
            return worker
        return None

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        os.close(self._lifeline)
        with suppress(OSError):
            self._requests.close()

    def _terminate(self) -> None:
        self._process.terminate()

    def _release(self, seconds: float) -> None:
        if seconds < _REUSE_SECONDS:
            _IDLE[os.getpid()].append(self)
        else:
            self.kill()


# By process, because a fork inherits workers that are not its own.
_IDLE: defaultdict[int, list[_Spawned]] = defaultdict(list)


@atexit.register
def dismiss_idle_workers() -> None:
    idle = _IDLE[os.getpid()]
    while idle:
        idle.pop().kill()
