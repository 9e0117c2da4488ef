from collections import UserDict
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

_MOST = 1_000


class Bounded(UserDict[K, V]):
    """For what an adapter notes about messages and drafts, and may never hear of again. The oldest go."""

    def __setitem__(self, key: K, value: V) -> None:
        super().__setitem__(key, value)
        if len(self) > _MOST:
            del self[next(iter(self))]
