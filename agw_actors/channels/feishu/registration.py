"""Creating an app by one scan, with all that AGW needs."""

from collections.abc import Callable
from typing import Any

import httpx
from lark_oapi import aregister_app
from lark_oapi.scene.registration.errors import AppAccessDeniedError, AppExpiredError, RegisterAppError

from agw_actors.channels.feishu import needs
from agw_actors.domain.errors import Refused, Unavailable

_ACCOUNTS = {"feishu": "https://accounts.feishu.cn", "lark": "https://accounts.larksuite.com"}
_ADDONS = {
    "scopes": {"tenant": list(needs.SCOPES)},
    "events": {"items": {"tenant": list(needs.EVENTS)}},
    "callbacks": {"items": [needs.CLICK]},
}


async def register(domain: str, show_code: Callable[[str, int], None]) -> dict[str, Any]:
    """Gives `show_code` the address to scan and its life in seconds. Returns the channel's settings."""
    is_public = domain in _ACCOUNTS
    accounts = _ACCOUNTS.get(domain, domain)
    try:
        app = await aregister_app(
            lambda code: show_code(code["url"], code["expire_in"]),
            source="agw",
            domain=accounts,
            lark_domain=_ACCOUNTS["lark"] if is_public else accounts,
            app_preset={"name": "AGW"},
            addons=_ADDONS,
            create_only=True,
        )
    except AppAccessDeniedError:
        raise Refused("The app was declined on the phone, so none was created.") from None
    except AppExpiredError:
        raise Refused("The code expired before it was scanned. Try again.") from None
    except (RegisterAppError, httpx.HTTPError, ValueError, KeyError) as error:
        raise Unavailable(f"{accounts} did not create an app ({type(error).__name__}: {error}).") from None
    scanner = app.get("user_info", {})
    is_lark = is_public and scanner.get("tenant_brand") == "lark"
    return {
        "app_id": app["client_id"],
        "app_secret": app["client_secret"],
        "domain": "lark" if is_lark else domain,
        "owners": [scanner["open_id"]] if scanner.get("open_id") else [],
    }
