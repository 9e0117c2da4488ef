"""Getting a bot by QR code."""

import asyncio
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from agw_actors.channels.protocol import Scanner, SendError, TryAgain
from agw_actors.channels.weixin.api import Api, Fields
from agw_actors.domain.errors import Refused, Unavailable

POLL_PAUSE = 1.0
_CODE_SECONDS = 300
_BOT_TYPE = 3
_EXPIRED = "The code expired before it was scanned. Try again."
_ENDINGS = {
    "expired": _EXPIRED,
    "verify_code_blocked": "The number was wrong too often. Try again later.",
    "binded_redirect": "This WeChat account's bot is already connected.",
}


async def log_in(url: str, scanner: Scanner) -> dict[str, Any]:
    """Returns the channel's settings."""
    try:
        code = await Api(url).request(
            "POST", "get_bot_qrcode", params={"bot_type": _BOT_TYPE}, json={"local_token_list": []}
        )
        scanner.show_code(code["qrcode_img_content"], _CODE_SECONDS)
        async with asyncio.timeout(_CODE_SECONDS):
            login = await _confirmed(url, code["qrcode"], scanner)
        return {
            "bot_id": login["ilink_bot_id"],
            "token": login["bot_token"],
            "base_url": login.get("baseurl") or url,
            "owners": [login["ilink_user_id"]] if login.get("ilink_user_id") else [],
        }
    except TimeoutError:
        raise Refused(_EXPIRED) from None
    except (SendError, KeyError) as error:
        raise Unavailable(f"{url} gave no login ({type(error).__name__}: {error}).") from None


async def _confirmed(url: str, code: str, scanner: Scanner) -> Fields:
    query = {"qrcode": code}
    while True:
        with suppress(TryAgain):
            match reply := await Api(url).request("GET", "get_qrcode_status", params=query):
                case {"status": "confirmed"}:
                    return reply
                case {"status": "need_verifycode"}:
                    query["verify_code"] = await scanner.ask_number()
                    continue
                case {"status": "scaned"}:
                    query.pop("verify_code", None)
                case {"status": "scaned_but_redirect", "redirect_host": str(host)}:
                    url = f"{urlsplit(url).scheme}://{host}"
                case {"status": str(status)} if status in _ENDINGS:
                    raise Refused(_ENDINGS[status])
        await asyncio.sleep(POLL_PAUSE)
