from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Depends, Query

from agw_actors.domain.errors import NotFound
from agw_actors.store.messages import NEWEST

T = TypeVar("T")

MOST = 1_000

Limit = Annotated[int, Query(ge=1, le=MOST)]
RowId = Annotated[int | None, Query(ge=0, le=NEWEST)]


@dataclass
class _Page:
    limit: Limit = MOST
    before: Annotated[str | None, Query(description="The id or name of the item after the page.")] = None

    def of(self, items: Sequence[T], key: Callable[[T], str]) -> list[T]:
        """Like a transcript: the newest `limit` items, oldest first."""
        keys = [key(item) for item in items]
        if self.before is not None and self.before not in keys:
            raise NotFound("`before` names nothing in this list.")
        end = len(items) if self.before is None else keys.index(self.before)
        return list(items[max(0, end - self.limit) : end])


Page = Annotated[_Page, Depends()]
