"""Adding a channel, with the credentials that were given, are typed or come from a scan."""

import asyncio
import sys
from pathlib import Path
from typing import Any

import typer

from agw_actors.domain.errors import Conflict
from cli.api import Api, open_api
from cli.output import plain, print_qr_code
from cli.team_tables import print_channels


def add_channel(fields: dict[str, Any], home: Path) -> None:
    fields = fields | _credentials(fields, home)
    with open_api(home) as api:
        show_channel(api, api("POST", "channels", body=fields), is_new=True)


def _credentials(fields: dict[str, Any], home: Path) -> dict[str, Any]:
    """Those that are missing: by QR code if none was given and the platform can, or else by asking."""
    from agw_actors.channels.protocol import Registers
    from agw_actors.channels.registry import channel_type, planned_settings, register
    from agw_actors.domain.team import ChannelSettings

    adapter = channel_type(fields["type"].lower())
    settings_type = adapter.settings_type
    required = {
        name: field
        for name, field in settings_type.model_fields.items()
        if field.is_required() and name not in ChannelSettings.model_fields
    }
    missing = [name for name in required if name not in fields]
    planned = planned_settings(settings_type, fields)
    if not (isinstance(adapter, Registers) and missing == list(required)):
        hidden = settings_type.secret_fields if sys.stdin.isatty() else ()
        return {
            name: typer.prompt(required[name].title or name, hide_input=name in hidden) for name in missing
        }
    with open_api(home) as api:
        if any(other["name"] == planned.name for other in api("GET", "channels")):
            raise Conflict(f"There is already a channel called {planned.name}. Choose another with --name.")
    print("Asking for a QR code...", flush=True)
    created = asyncio.run(register(adapter, planned, _Terminal()))
    print(f"Created the bot {created[missing[0]]}.")
    return created


class _Terminal:
    def show_code(self, url: str, seconds: int) -> None:
        print_qr_code(url)
        print(f"Scan this with the platform's app within {seconds // 60} minutes, or open:\n{plain(url)}")
        print("Whoever scans it becomes the channel's owner. Waiting...", flush=True)

    async def ask_number(self) -> str:
        return str(typer.prompt("The number on the phone")).strip()


def show_channel(api: Api, saved: dict[str, Any], *, is_new: bool = False) -> None:
    """With the next step."""
    channel = api.once_started("channels", saved["name"])
    print_channels([channel], running=api.url is not None)
    if api.url and channel["status"]["state"] == "failed":
        print(f"It is saved, but does not work. `agw channel set {saved['name']}` changes its settings.")
    elif not saved["owners"]:
        print(f"To become its owner, send the bot: /pair {saved['pairing_code']}")
    elif is_new:
        print("Write to the bot." if api.url else "Once `agw up` has started AGW, write to the bot.")
