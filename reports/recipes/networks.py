"""Meylahn and Janssen's figures that are graphs, and the basins that they leave to future work."""

from collections.abc import Callable
from pathlib import Path

import enumerator

REGION_12 = {
    "pd": "T=1,R=0.9,P=0.1,S=0,delta=0.65",
    "sh": "T=0.5,R=1,P=0.1,S=0,delta=0.65",
    "hd": "T=1,R=0.95,P=0,S=0.7,delta=0.65",
}


def drawn(*arguments: str) -> Callable[[Path], object]:
    return lambda path: enumerator.draw(*arguments, output=path)


def networks(game: str) -> Callable[[Path], object]:
    return lambda path: enumerator.network(game, at=REGION_12[game], figure=path)


def basins(game: str) -> Callable[[], str]:
    return lambda: enumerator.show(enumerator.network(game, at=REGION_12[game]), "markdown", limit=100)


TABLES = {f"basins-{game}.md": basins(game) for game in REGION_12}
FIGURES = {
    "figure-01-tft-states.pdf": drawn("states", "pd", "tft"),
    "figure-03-pd-edges.pdf": drawn("edges", "pd"),
    "figure-05-sh-edges.pdf": drawn("edges", "sh"),
    "figure-06-in-degrees.pdf": drawn("degrees", "pd", "sh"),
    "figure-08-hd-edges.pdf": drawn("edges", "hd"),
    "figure-11-pd-networks.pdf": networks("pd"),
    "figure-12-sh-networks.pdf": networks("sh"),
    "figure-13-hd-networks.pdf": networks("hd"),
    "basins-pd-delta.pdf": lambda path: enumerator.network(
        "pd", at="T=5,R=3.5,P=1,S=0", vary="delta=0.005:0.995:100", figure=path
    ),
}
