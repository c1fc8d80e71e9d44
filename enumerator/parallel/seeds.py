"""Random streams that depend on what is drawn, never on where or in what order it runs."""

import numpy as np

from enumerator.errors import InputError


def check_seed(seed: int) -> None:
    if seed < 0:
        raise InputError(f"--seed must be 0 or more, but it is {seed}.")


def generator(seed: int, *key: int) -> np.random.Generator:
    """The stream of `seed` that belongs to `key`, such as a run's number. Different keys are independent."""
    check_seed(seed)
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))
