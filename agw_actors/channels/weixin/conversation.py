"""Writing to one person, which WeChat allows only as the echo of their latest message."""

import asyncio
import math
import time
from contextlib import suppress

from agw_actors.channels.protocol import SendError, TryAgain
from agw_actors.channels.weixin.api import Api, Fields, Throttled

THROTTLED_SECONDS = 1_800.0
TYPING_SECONDS = 5.0

_FROM_THE_BOT, _FINISHED = 2, 2
_TYPING, _NOT_TYPING = 1, 2


class Conversation:
    def __init__(self, api: Api, person_id: str) -> None:
        self.is_throttled = False
        self._api = api
        self._person_id = person_id
        self._context: str | None = None
        self._has_written = asyncio.Event()
        self._typing_ticket = ""
        self._typed_at = -math.inf

    def renew(self, context_token: str) -> None:
        self._context = context_token
        self._has_written.set()

    async def send(self, key: str, item: Fields) -> str:
        self._has_written.clear()
        message = {
            "from_user_id": "",
            "to_user_id": self._person_id,
            "client_id": key,
            "message_type": _FROM_THE_BOT,
            "message_state": _FINISHED,
            "item_list": [item],
        } | ({"context_token": self._context} if self._context else {})
        try:
            sent = await self._api.call("sendmessage", msg=message)
        except Throttled as refusal:
            await self._wait_for_them()
            raise TryAgain(str(refusal), after=0.01) from None
        await self._stop_typing()
        return str(sent.get("message_id") or key)

    async def show_typing(self) -> None:
        if time.monotonic() < self._typed_at + TYPING_SECONDS:
            return
        self._typed_at = time.monotonic()
        if not self._typing_ticket:
            config = await self._api.call(
                "getconfig", ilink_user_id=self._person_id, context_token=self._context
            )
            self._typing_ticket = config.get("typing_ticket", "")
        await self._set_typing(_TYPING)

    async def _stop_typing(self) -> None:
        if self._typed_at > -math.inf:
            self._typed_at = -math.inf
            with suppress(SendError):
                await self._set_typing(_NOT_TYPING)

    async def _set_typing(self, status: int) -> None:
        if self._typing_ticket:
            await self._api.call(
                "sendtyping", ilink_user_id=self._person_id, typing_ticket=self._typing_ticket, status=status
            )

    async def _wait_for_them(self) -> None:
        """Trying again soon is reported to prolong the throttle."""
        self.is_throttled = True
        with suppress(TimeoutError):
            async with asyncio.timeout(THROTTLED_SECONDS):
                await self._has_written.wait()
        self.is_throttled = False
