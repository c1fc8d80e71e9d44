"""All equilibria of a .nfg file by pygambit: exact vertex enumeration for two players, and else floating point."""

import sys

import pygambit

game = pygambit.read_nfg(sys.argv[1])
if len(game.players) == 2:
    result = pygambit.nash.enummixed_solve(game, rational=True)
else:
    result = pygambit.nash.enumpoly_solve(game)
print(len(result.equilibria))
