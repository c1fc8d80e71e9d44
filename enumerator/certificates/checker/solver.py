"""cvc5, in a process of its own: it ignores both its time limit and Ctrl-C during long algebraic steps."""

import faulthandler
import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

_LONGEST_SECONDS = 1e6

# Values of cvc5's option `nl-ext`, each with its share of the time. Cylindrical algebraic coverings alone are
# quickest on most queries, but stall on a few that are easy once linearisation is added.
_ATTEMPTS = (("none", 0.05), ("light", 0.45), ("none", 0.5))


class Solver:
    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None

    def answer(self, script: str, seconds: float) -> str:
        """`unsat`, `sat` or `unknown`."""
        for mode, share in _ATTEMPTS:
            if (verdict := self._ask(script, mode, min(share * seconds, _LONGEST_SECONDS))) in ("unsat", "sat"):
                return verdict
            self.close()
        return "unknown"

    def _ask(self, script: str, mode: str, seconds: float) -> str:
        self._process = process = self._process or subprocess.Popen(
            [sys.executable, "-P", __file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError):
            print(json.dumps([script, mode, seconds]), file=process.stdin, flush=True)
        return process.stdout.readline().strip()

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.communicate()


def _decide(script: str, mode: str) -> str:
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("nl-ext", mode)
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "query")
    output = ""
    while not (command := parser.nextCommand()).isNull():
        output += command.invoke(solver, parser.getSymbolManager())
    return " ".join(output.split())


if __name__ == "__main__":
    import cvc5

    with Path(os.devnull).open("w") as nowhere:
        for script, mode, seconds in map(json.loads, sys.stdin):
            # This watchdog ends the process even while cvc5 holds the interpreter's lock.
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
            verdict = _decide(script, mode)
            faulthandler.cancel_dump_traceback_later()
            print(verdict, flush=True)
