import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Batcher(Generic[T]):
    """Handles one batch at a time, each made of all that gathered during the one before.

    That keeps the order, which Ray's calls do not, and spreads the cost of a call or a commit.
    """

    def __init__(self, handle: Callable[[list[T]], Awaitable[Sequence[Any]]], most: int) -> None:
        """`handle` gives one result for each item."""
        self._handle = handle
        self._most = most
        self._waiting: list[tuple[T, asyncio.Future[Any]]] = []
        self._working: asyncio.Task[None] | None = None

    def submit(self, item: T) -> asyncio.Future[Any]:
        result = asyncio.get_running_loop().create_future()
        self._waiting.append((item, result))
        if self._working is None:
            self._working = asyncio.create_task(self._work())
        return result

    async def _work(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[: self._most], self._waiting[self._most :]
            try:
                results = await self._handle([item for item, _ in batch])
            except Exception as error:
                results = [error] * len(batch)
            for (_, future), result in zip(batch, results, strict=True):
                if not future.cancelled():
                    future.set_result(result)
        self._working = None
