"""AUTO-07p (Debian's auto-07p): compile the equations, follow one branch, then the cycles from its Hopf points."""

import os
import subprocess
import sys
from math import copysign
from pathlib import Path
from tempfile import TemporaryDirectory

from boltzmann_problems import LONGEST_PERIOD, PROBLEMS

problem = PROBLEMS[sys.argv[1]]
numbers = range(1, len(problem.start) + 1)
source = [
    "subroutine func(ndim, u, icp, par, ijac, f, dfdu, dfdp)",
    "implicit double precision (a-h, o-z)",
    "dimension u(*), icp(*), par(*), f(*), dfdu(*), dfdp(*)",
    "p = par(1)",
    *(f"u{k} = u({k})" for k in numbers),
    *(f"{name} = {formula}" for name, formula in problem.shares.items()),
    *(f"f({k}) = {formula}" for k, formula in zip(numbers, problem.velocities, strict=True)),
    "end",
    *(f"subroutine {name}\nend" for name in ("stpnt", "bcnd", "icnd", "fopt", "pvls")),
]
script = f"""
branch = run(
    e="game", NDIM={len(numbers)}, IPS=1, IRS=0, ILP=1, ISP=2, ICP=[1], NMX=1000, NPR=1000, MXBF=0,
    U={dict(zip(numbers, problem.start, strict=True))}, PAR={{1: {problem.first}}},
    DS={copysign(problem.step, problem.last - problem.first)}, DSMIN=1e-8, DSMAX={10 * problem.step},
    EPSL=1e-8, EPSU=1e-8, EPSS=1e-8, ITMX=12, ITNW=8, NWTN=3, UZSTOP={{1: {problem.last}}},
)
for hopf in branch("HB"):
    run(hopf, IPS=2, ICP=[1, 11], NTST=40, NCOL=4, UZSTOP={{1: {problem.last}, 11: {LONGEST_PERIOD}}})
"""
with TemporaryDirectory() as folder:
    Path(folder, "game.f90").write_text("\n".join(source) + "\n")
    Path(folder, "game.auto").write_text(script)
    # Threads only slow AUTO down on systems this small.
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    subprocess.run(["auto-07p", "game.auto"], cwd=folder, env=environment, stderr=subprocess.STDOUT, check=True)
