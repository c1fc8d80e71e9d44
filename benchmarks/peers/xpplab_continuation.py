"""xpplab: one branch of rest points, and the cycles from its Hopf points."""

import sys
from math import copysign

import xpplab
from boltzmann_problems import PROBLEMS

problem = PROBLEMS[sys.argv[1]]
lines = [
    f"par p={problem.first}",
    *(f"{name}={formula}" for name, formula in problem.shares.items()),
    *(f"u{k}'={formula}" for k, formula in enumerate(problem.velocities, start=1)),
    *(f"init u{k}={value}" for k, value in enumerate(problem.start, start=1)),
    "done",
]
auto = xpplab.Model.from_text("\n".join(lines)).auto
low, high = sorted([problem.first, problem.last])
settings = {"parmin": low, "parmax": high, "dsmax": 10 * problem.step, "epsl": 1e-8, "epsu": 1e-8, "epss": 1e-8}
branch = auto.equilibria("p", ds=copysign(problem.step, problem.last - problem.first), nmax=1000, **settings)
for point in [point for point in branch if point.type in ("LP", "HB")]:
    print(point.type, point.value)
    if point.type == "HB":
        *_, last = auto.continue_from(point, "periodic", ds=problem.step, ntst=40, nmax=150, **settings)
        print("cycles to", last.value, "with period", last.period)
