"""Asks Feishu where to connect. The SDK would do so with no time limit, blocking its loop."""

import asyncio
import time
from email.utils import mktime_tz, parsedate_tz

import httpx
import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from agw_actors.channels.feishu.settings import FeishuSettings
from agw_actors.channels.protocol import SendError

DISCOVERY_TIMEOUT = 10.0

_BUSY = (1, 1000040343)
_CAUSES = {
    1000040344: "the app id or secret is empty",
    1000040345: "the app secret is wrong",
    1000040346: "the app id is wrong",
    1000040350: "the app has too many connections",
    1000040351: "the app belongs to the other domain; set `domain` to lark or feishu",
}


class Denied(SendError):
    """Feishu will not connect this app until somebody changes something."""


class _Timings(Struct, rename="pascal"):
    ping_interval: float = 0


class Endpoint(Struct):
    url: str = field(name="URL", default="")  # It lets anybody connect as the app: never log it.
    timings: _Timings | None = field(name="ClientConfig", default=None)
    # Feishu's time when `time.monotonic()` was 0. A wrong or reset clock must not make messages look old.
    epoch: float = 0


class _Reply(Struct):
    code: int
    msg: str = ""
    data: Endpoint | None = None


async def discover(settings: FeishuSettings) -> Endpoint:
    credentials = {"AppID": settings.app_id, "AppSecret": settings.app_secret}
    try:
        async with asyncio.timeout(DISCOVERY_TIMEOUT), httpx.AsyncClient(timeout=None) as http:
            response = await http.post(f"{settings.url}/callback/ws/endpoint", json=credentials)
        reply = msgspec.json.decode(response.content, type=_Reply)
    except (TimeoutError, httpx.HTTPError) as error:
        raise ConnectionError(f"{settings.url} did not answer ({type(error).__name__})") from error
    except ValueError as error:
        raise ConnectionError(f"{settings.url} gave no address (HTTP {response.status_code})") from error
    if reply.code == 0 and reply.data and reply.data.url:
        return replace(reply.data, epoch=_time_of(response) - time.monotonic())
    if reply.code in (0, *_BUSY) or response.is_server_error:
        raise ConnectionError(f"Feishu is busy ({reply.code}: {reply.msg})")
    raise Denied(
        f"Feishu: {_CAUSES.get(reply.code, 'the connection was refused')} ({reply.code}: {reply.msg})"
    )


def _time_of(response: httpx.Response) -> float:
    date = parsedate_tz(response.headers.get("date", ""))
    return mktime_tz(date) if date else time.time()
