"""`agw channel`."""

from typing import Annotated, Any

import typer

from cli.api import Api, open_api
from cli.options import DEFAULT_HOME, HomeOption, JsonOption, given
from cli.output import print_channels, print_json

app = typer.Typer()
channel = typer.Typer(no_args_is_help=True, help="Add, list, change and remove chat channels.")
app.add_typer(channel, name="channel")

Name = Annotated[str, typer.Argument(help="The channel's name.")]
Domain = Annotated[str | None, typer.Option(help="feishu, lark or an address.")]
EncryptKey = Annotated[str | None, typer.Option(help="The long connection does not need it.")]
Owners = Annotated[list[str] | None, typer.Option("--owner", help="An owner's user id. May be repeated.")]
Chats = Annotated[list[str] | None, typer.Option("--allowed-chat", help="A chat whose members are served.")]


@channel.command(epilog="Example: agw channel add feishu --app-id cli_a1b2 --app-secret '${FEISHU_SECRET}'")
def add(
    type_: Annotated[str, typer.Argument(metavar="TYPE", help="feishu")],
    app_id: Annotated[str, typer.Option(prompt="App ID")],
    app_secret: Annotated[str, typer.Option(prompt=True, hide_input=True, help="Or '${VARIABLE}'.")],
    name: Annotated[str | None, typer.Option(help="By default, the type.")] = None,
    domain: Domain = None,
    encrypt_key: EncryptKey = None,
    owners: Owners = None,
    allowed_chats: Chats = None,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Connect a chat platform."""
    fields = given(
        name=name or type_,
        type=type_,
        app_id=app_id,
        app_secret=app_secret,
        domain=domain,
        encrypt_key=encrypt_key,
        owners=owners,
        allowed_chats=allowed_chats,
    )
    with open_api(home) as api:
        _show(api, api("POST", "channels", body=fields))


@channel.command("set", epilog="Example: agw channel set feishu --disable")
def set_(
    name: Name,
    app_id: str | None = None,
    app_secret: str | None = None,
    domain: Domain = None,
    encrypt_key: EncryptKey = None,
    owners: Owners = None,
    allowed_chats: Chats = None,
    enabled: Annotated[bool | None, typer.Option("--enable/--disable")] = None,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Change just the settings given."""
    fields = given(
        app_id=app_id,
        app_secret=app_secret,
        domain=domain,
        encrypt_key=encrypt_key,
        owners=owners,
        allowed_chats=allowed_chats,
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
