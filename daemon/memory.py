"""Keeping a long-running process small."""

import ctypes
import platform
import sys
from functools import cache
from typing import cast

#: XGBoost and httpx import these wherever they are installed: 70 MiB that the service never uses.
UNUSED = ("sklearn", "rich", "pygments", "xgboost.sklearn")
M_ARENA_MAX, PR_SET_THP_DISABLE = -8, 41


def keep_small() -> None:
    """Call before the heavy imports, and before any thread starts."""
    for name in UNUSED:
        cast("dict[str, object]", sys.modules).setdefault(name, None)
    if glibc := _glibc():
        # Otherwise each thread gets an arena, and each arena keeps its own freed memory.
        glibc.mallopt(M_ARENA_MAX, 1)
        # Allocators ask for huge pages, each of which takes 2 MiB however little is in it.
        glibc.prctl(PR_SET_THP_DISABLE, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    import numpy as np

    # SciPy, which XGBoost imports, copies all of NumPy's names, and so would load these tools.
    for name in ("f2py", "testing"):
        vars(np).setdefault(name, None)


def give_back() -> None:
    """Left alone, glibc keeps what a cycle or the loading of a model has freed."""
    if glibc := _glibc():
        glibc.malloc_trim(0)


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
