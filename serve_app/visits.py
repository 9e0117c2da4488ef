"""The open connections of tokens and members, kept in step with the rights that these have."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.domain.visitors import KEY_PREFIX, THE_ADMIN, Visitor, digest_of
from agw_actors.usecases.configuration import WebSettings
from agw_actors.usecases.visitors import identify
from serve_app.logins import is_valid


class Visit:
    """One request or socket."""

    def __init__(self, secret: str, settings: Callable[[], WebSettings], *, is_socket: bool) -> None:
        self.digest = digest_of(secret) if secret.startswith(KEY_PREFIX) else None
        self.is_socket = is_socket
        self.has_changed = False  # What it has been shown may no longer be its to see.
        self._secret = secret
        self._settings = settings
        self._visitor = None if self.digest else THE_ADMIN
        self._is_known = self.digest is None

    @property
    def visitor(self) -> Visitor:
        assert self._visitor, "The guard lets in nobody else."
        return self._visitor

    @property
    def is_valid(self) -> bool:
        if self.digest is None:
            return is_valid(self._settings(), self._secret)
        return self._is_known and (self.visitor.expires_at or float("inf")) > time.time()

    def take(self, now: Visitor | None) -> None:
        self._is_known = now is not None
        if self._visitor and not (now and now.still_holds(self._visitor)):
            self.has_changed = True
        self._visitor = now or self._visitor


class Visits:
    def __init__(self, ledger: LedgerClient) -> None:
        self._ledger = ledger
        self._open: set[Visit] = set()
        self._sockets: set[Visit] = set()

    @contextmanager
    def holding(self, visit: Visit) -> Iterator[None]:
        """Begin with this, so that no change of rights can slip in after `look_up`."""
        lists = [self._open] * bool(visit.digest) + [self._sockets] * visit.is_socket
        for visits in lists:
            visits.add(visit)
        try:
            yield
        finally:
            for visits in lists:
                visits.discard(visit)

    async def look_up(self, visit: Visit) -> None:
        if visit.digest:
            [visitor] = await self._ledger.run(identify, [visit.digest])
            visit.take(visitor)

    async def look_up_all(self) -> None:
        if visits := list(self._open):
            digests = list({visit.digest for visit in visits if visit.digest})
            visitors = dict(zip(digests, await self._ledger.insist(identify, digests), strict=True))
            for visit in visits:
                visit.take(visitors[visit.digest or ""])

    def sockets(self, of: Visit | None = None) -> int:
        return sum(visit.digest == of.digest for visit in self._sockets) if of else len(self._sockets)
