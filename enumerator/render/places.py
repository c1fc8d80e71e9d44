"""The Regions column of the condition tables."""

from itertools import groupby

from enumerator.networks.located import regions_of
from enumerator.repeated.census import Census
from enumerator.repeated.profiles import Domain
from enumerator.repeated.responses import Responses


def places_json(result: Census | Responses, domain: Domain) -> dict[str, tuple[int, ...]]:
    return {"regions": places[domain]} if (places := regions_of(result)) else {}


def places_cell(result: Census | Responses, domain: Domain) -> str:
    """`2, 4, 6–12`, or nothing if the result has no regions."""
    numbers = enumerate(regions_of(result).get(domain, ()))
    runs = ([str(n) for _, n in run] for _, run in groupby(numbers, key=lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(run) for run in runs)
