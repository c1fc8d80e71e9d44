"""The Regions column of the condition tables."""

from itertools import groupby

from enumerator.cells.region_column import regions_of
from enumerator.census.census import Census
from enumerator.networks.responses import Responses
from enumerator.repeated.profiles import Domain


def regions_json(result: Census | Responses, domain: Domain) -> dict[str, tuple[int, ...]]:
    return {"regions": numbers[domain]} if (numbers := regions_of(result)) else {}


def regions_cell(result: Census | Responses, domain: Domain) -> str:
    """`2, 4, 6–12`, or nothing if the result has no regions."""
    numbers = enumerate(regions_of(result).get(domain, ()))
    runs = ([str(n) for _, n in run] for _, run in groupby(numbers, key=lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(run) for run in runs)
