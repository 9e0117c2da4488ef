"""Calling iLink, with its failures in the channel protocol's terms."""

import json
import secrets
from base64 import b64encode
from importlib.metadata import version
from typing import Any

from agw_actors.channels.http import Http, check_status
from agw_actors.channels.protocol import SendError, StayAway, TryAgain

Fields = dict[str, Any]

STALE_SECONDS = 3_600.0

_PROTOCOL = (2, 4, 9)  # The release of Tencent's own client whose calls these are.
_ABOUT = {"channel_version": ".".join(map(str, _PROTOCOL)), "bot_agent": f"AGW/{version('agw')}"}
_STALE_LOGIN, _THROTTLED = -14, -2


class Throttled(TryAgain):
    """WeChat takes nothing more for this person until they write, or much later."""


class Api:
    def __init__(self, url: str, token: str = "") -> None:
        self.http = Http()
        self.calls = 0
        self._url = url
        self._token = token

    async def call(self, method: str, **fields: Any) -> Fields:
        self.calls += method != "getupdates"
        return await self.request("POST", method, json=fields | {"base_info": _ABOUT})

    async def request(self, verb: str, method: str, **options: Any) -> Fields:
        url = f"{self._url}/ilink/bot/{method}"
        async with self.http.request(verb, url, headers=self._headers(), **options) as response:
            check_status(response, f"WeChat's {method}")
            try:
                reply = dict(json.loads(await response.read() or "{}"))
            except (ValueError, TypeError):
                raise TryAgain(f"{self._url} does not answer as WeChat does") from None
        codes = (reply.get("errcode"), reply.get("ret"))
        if _STALE_LOGIN in codes:
            raise StayAway("WeChat's login has ended. Remove the channel, and add it again", STALE_SECONDS)
        if _THROTTLED in codes:
            raise Throttled("WeChat takes no more messages until that person writes")
        if any(codes):
            raise SendError(f"WeChat: {reply.get('errmsg', 'refused')} ({codes[0] or codes[1]})")
        return reply

    def _headers(self) -> dict[str, str]:
        return {
            "AuthorizationType": "ilink_bot_token",
            "X-WECHAT-UIN": b64encode(str(secrets.randbits(32)).encode()).decode(),
            "iLink-App-Id": "bot",
            "iLink-App-ClientVersion": str(int.from_bytes(bytes(_PROTOCOL))),
        } | ({"Authorization": f"Bearer {self._token}"} if self._token else {})
