"""The census against the paper's method and against QuantEcon; `check`, `--help` and errors against the census."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from harness import enumerator, measure, peer, report


def main():
    pd, _ = measure(enumerator("absorbing", "pd"), repeats=9)
    report("`absorbing pd`", pd, "sympy.solve and z3", measure(peer("plain_sympy.py"), repeats=1)[0], 8)
    exploring, _ = measure(enumerator("absorbing", "pd", "--explore"))
    plain, _ = measure(peer("plain_sympy.py", "--explore"), repeats=1)
    report("`absorbing pd --explore`", exploring, "the same with ε", plain, 20)

    quantecon, _ = measure(peer("quantecon_responses.py"), repeats=2)
    for arguments, target in [
        *((f"{game} --memory 2", 3) for game in ("pd", "sh", "hd")),
        ("three-prices", 4),
        ("sh --memory 2 --at T=3,R=4,P=2,S=0,delta=0.7", 6),
    ]:
        seconds, megabytes = measure(enumerator("absorbing", *arguments.split(), "--format", "json"))
        report(f"`absorbing {arguments}`, JSON, {megabytes:.0f} MB", seconds, "QuantEcon", quantecon, target)

    with TemporaryDirectory() as folder:
        tables = [Path(folder, f"{player}.npy") for player in (1, 2)]
        for seed, table in enumerate(tables):
            np.save(table, np.random.default_rng(seed).random((225, 15)))
        seconds, _ = measure(enumerator("check", "calvano", *map(str, tables), "--at", "delta=0.95"))
        report("`check calvano`, two random Q-tables", seconds, "3 × `absorbing pd`", 3 * pd, 1)

    for arguments, status in [("--help", 0), ("absorbing pdd", 2), ("absorbing pd --assume S>T", 2)]:
        seconds, _ = measure(enumerator(*arguments.split()), repeats=9, status=status)
        report(f"`{arguments}`", seconds, "`absorbing pd`", pd, 3)


if __name__ == "__main__":
    main()
