"""`learn` where nothing can be written."""

import importlib.util
from pathlib import Path

from numba.core.caching import CacheImpl

from enumerator.budget import Budget
from enumerator.learning import kernels
from enumerator.parallel.sweep import sweep
from tests.parallel.work import draw


def test_the_kernels_compile_where_numba_can_keep_no_cache(monkeypatch):
    monkeypatch.setattr(CacheImpl, "_locator_classes", [])
    uncached = importlib.util.module_from_spec(kernels.__spec__)
    kernels.__spec__.loader.exec_module(uncached)
    state = tuple(map(kernels._Index, (1, 2, 3, 4)))
    assert uncached._draw(state) == kernels._draw(state)


def test_a_sweep_runs_for_a_user_without_a_home(monkeypatch):
    def no_home():
        raise RuntimeError("Could not determine home directory.")

    monkeypatch.delenv("XDG_CACHE_HOME")
    monkeypatch.setattr(Path, "home", no_home)
    assert sweep("", draw, [{"key": 7}], Budget())[0][0] == 7
