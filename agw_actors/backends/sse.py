"""Server-sent events, handed over one network read at a time so that adapters can merge their deltas."""

from collections.abc import AsyncGenerator

import httpx

from agw_actors.backends.http import check_size

NamedData = tuple[bytes, bytes]  # An event's name, which is usually empty, and its data.


def is_event_stream(response: httpx.Response) -> bool:
    return "text/event-stream" in response.headers.get("content-type", "").lower()


async def read_events(response: httpx.Response) -> AsyncGenerator[list[NamedData], None]:
    splitter = EventSplitter()
    async for chunk in response.aiter_raw():
        if events := splitter.feed(chunk):
            yield events
    if events := splitter.feed(b"\n"):  # Some servers leave out the last blank line.
        yield events


class EventSplitter:
    def __init__(self) -> None:
        self._unfinished = bytearray()
        self._name = b""
        self._data: list[bytes] = []
        self._size = 0

    def feed(self, chunk: bytes) -> list[NamedData]:
        """The events that this chunk completes."""
        self._size += len(chunk)
        check_size(self._size)
        end = chunk.rfind(b"\n") + 1
        if not end:
            self._unfinished += chunk
            return []
        lines = (bytes(self._unfinished) + chunk[:end]).splitlines()
        self._unfinished[:] = chunk[end:]
        events = []
        for line in lines:
            field, _, value = line.partition(b":")
            if field == b"data":
                self._data.append(value.removeprefix(b" "))
            elif field == b"event":
                self._name = value.strip()
            elif not line:
                if data := b"\n".join(self._data):
                    events.append((self._name, data))
                self._name, self._data, self._size = b"", [], 0
        return events
