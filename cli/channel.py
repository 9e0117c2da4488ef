"""`agw channel`."""

import asyncio
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from agw_actors.domain.errors import Conflict
from cli.api import Api, open_api
from cli.options import DEFAULT_HOME, HomeOption, JsonOption, given
from cli.output import plain, print_channels, print_json, print_qr_code

app = typer.Typer()
channel = typer.Typer(no_args_is_help=True, help="Add, list, change and remove chat channels.")
app.add_typer(channel, name="channel")

Name = Annotated[str, typer.Argument(help="The channel's name.")]
Domain = Annotated[str | None, typer.Option(help="feishu, lark or an address.")]
Token = Annotated[str | None, typer.Option(help="For telegram or weixin. It may be '${VARIABLE}'.")]
BotId = Annotated[str | None, typer.Option(help="For wecom or weixin.")]
Secret = Annotated[str | None, typer.Option(help="For wecom. It may be '${VARIABLE}'.")]
BotName = Annotated[str | None, typer.Option(help="For wecom: the bot's name in groups.")]
BaseUrl = Annotated[str | None, typer.Option(help="The address of the platform's API, or of a proxy.")]
EncryptKey = Annotated[str | None, typer.Option(help="The long connection does not need it.")]
Owners = Annotated[list[str] | None, typer.Option("--owner", help="An owner's user id. May be repeated.")]
Chats = Annotated[list[str] | None, typer.Option("--allowed-chat", help="A chat whose members are served.")]
FinalOnly = Annotated[
    bool | None, typer.Option("--final-only/--stream", help="Final answers only save calls.")
]
MonthlyQuota = Annotated[int | None, typer.Option(help="The API calls that it may make in a month.")]
NodeName = Annotated[str | None, typer.Option(help="In a cluster: the machine that connects.")]
MentionAll = Annotated[
    bool | None,
    typer.Option("--answer-mention-all/--ignore-mention-all", help="Whether @all wakes the master."),
]


@channel.command(epilog="Examples: agw channel add feishu; agw channel add telegram")
def add(
    type_: Annotated[str, typer.Argument(metavar="TYPE", help="feishu, telegram, wecom or weixin")],
    app_id: Annotated[
        str | None, typer.Option(help="An app that you have. Without it, one is created.")
    ] = None,
    app_secret: Annotated[str | None, typer.Option(help="Or '${VARIABLE}'. Asked for if left out.")] = None,
    name: Annotated[str | None, typer.Option(help="By default, the type.")] = None,
    domain: Domain = None,
    encrypt_key: EncryptKey = None,
    token: Token = None,
    bot_id: BotId = None,
    secret: Secret = None,
    bot_name: BotName = None,
    base_url: BaseUrl = None,
    owners: Owners = None,
    allowed_chats: Chats = None,
    final_only: FinalOnly = None,
    monthly_quota: MonthlyQuota = None,
    node: NodeName = None,
    answers_mention_all: MentionAll = None,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Connect a chat platform. It asks for what is missing; feishu and weixin show a QR code instead."""
    fields = given(
        name=name or type_,
        type=type_,
        app_id=app_id,
        app_secret=app_secret,
        domain=domain,
        encrypt_key=encrypt_key,
        token=token,
        bot_id=bot_id,
        secret=secret,
        bot_name=bot_name,
        base_url=base_url,
        owners=owners,
        allowed_chats=allowed_chats,
        final_only=final_only,
        monthly_quota=monthly_quota,
        node=node,
        answers_mention_all=answers_mention_all,
    )
    add_channel(fields, home)


def add_channel(fields: dict[str, Any], home: Path) -> None:
    fields = fields | _credentials(fields, home)
    with open_api(home) as api:
        _show(api, api("POST", "channels", body=fields))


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


@channel.command("set", epilog="Example: agw channel set feishu --disable")
def set_(
    name: Name,
    app_id: str | None = None,
    app_secret: str | None = None,
    domain: Domain = None,
    encrypt_key: EncryptKey = None,
    token: Token = None,
    bot_id: BotId = None,
    secret: Secret = None,
    bot_name: BotName = None,
    base_url: BaseUrl = None,
    owners: Owners = None,
    allowed_chats: Chats = None,
    final_only: FinalOnly = None,
    monthly_quota: MonthlyQuota = None,
    node: NodeName = None,
    answers_mention_all: MentionAll = None,
    enabled: Annotated[bool | None, typer.Option("--enable/--disable")] = None,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Change just the settings given."""
    fields = given(
        app_id=app_id,
        app_secret=app_secret,
        domain=domain,
        encrypt_key=encrypt_key,
        token=token,
        bot_id=bot_id,
        secret=secret,
        bot_name=bot_name,
        base_url=base_url,
        owners=owners,
        allowed_chats=allowed_chats,
        final_only=final_only,
        monthly_quota=monthly_quota,
        node=node,
        answers_mention_all=answers_mention_all,
        enabled=enabled,
    )
    with open_api(home) as api:
        _show(api, api("PUT", "channels", name, body=fields))


@channel.command("list")
def list_(as_json: JsonOption = False, home: HomeOption = DEFAULT_HOME) -> None:
    """List the channels, their state and their pairing codes."""
    with open_api(home) as api:
        channels = api("GET", "channels")
    if as_json:
        print_json(channels)
    else:
        print_channels(channels, running=api.url is not None)


@channel.command()
def remove(name: Name, home: HomeOption = DEFAULT_HOME) -> None:
    """Remove a channel. Its chats' transcripts stay."""
    with open_api(home) as api:
        api("DELETE", "channels", name)
    print(f"Removed {name}.")


def _show(api: Api, saved: dict[str, Any]) -> None:
    print_channels([api.once_started("channels", saved["name"])], running=api.url is not None)
    if not saved["owners"]:
        print(f"To become its owner, send the bot: /pair {saved['pairing_code']}")
