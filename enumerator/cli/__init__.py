"""The `enumerator` command. Each command's module parses its options and calls one library function."""

import os
import sys

_INTERRUPTED_STATUS = 130


def main() -> None:
    # Our matrices are small, so BLAS threads only add start-up time and contention.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        # Imported here, so that Ctrl-C is caught from the first moment.
        from enumerator.cli.group import cli
        from enumerator.cli.running import status_of

        sys.exit(status_of(cli, None, "enumerator"))
    except KeyboardInterrupt:
        import signal

        signal.signal(signal.SIGINT, signal.SIG_IGN)
        if sys.stderr:
            print("Interrupted.", file=sys.stderr)
        # If Ctrl-C came while a dataclass was being made, Python thinks it unhandled until the next `exec`,
        # and would end by the signal in place of this status.
        exec("")
        sys.exit(_INTERRUPTED_STATUS)
