"""`agw channel`."""

from typing import Annotated

import typer

from cli.api import open_api
from cli.completion import names_of
from cli.connecting import add_channel, show_channel
from cli.options import DEFAULT_HOME, HomeOption, JsonOption, examples, fields_given
from cli.output import print_json
from cli.team_tables import print_channels

app = typer.Typer(name="channel", no_args_is_help=True, help="Add, list, change and remove chat channels.")

Name = Annotated[str, typer.Argument(help="The channel's name.", autocompletion=names_of("channels"))]
AppId = Annotated[str | None, typer.Option(help="For feishu: an app that you have, in place of a scan.")]
AppSecret = Annotated[str | None, typer.Option(help="For feishu. It may be '${VARIABLE}'.")]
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


@app.command(
    epilog=examples(
        "agw channel add feishu",
        "agw channel add feishu --name second --app-id cli_a1b2c3",
        "agw channel add telegram",
    )
)
def add(
    context: typer.Context,
    type: Annotated[str, typer.Argument(help="feishu, telegram, wecom or weixin")],
    app_id: AppId = None,
    app_secret: AppSecret = None,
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
    add_channel({"name": type, **fields_given(context)}, home)


@app.command(
    "set", epilog=examples("agw channel set feishu --final-only", "agw channel set feishu --disable")
)
def set_(
    context: typer.Context,
    name: Name,
    app_id: AppId = None,
    app_secret: AppSecret = None,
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
    enabled: Annotated[bool | None, typer.Option("--enable/--disable", help="Whether it connects.")] = None,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Change just the settings given."""
    with open_api(home) as api:
        show_channel(api, api("PUT", "channels", name, body=fields_given(context)))


@app.command("list", epilog=examples("agw channel list"))
def list_(as_json: JsonOption = False, home: HomeOption = DEFAULT_HOME) -> None:
    """List the channels, their state and their pairing codes."""
    with open_api(home) as api:
        channels = api("GET", "channels")
    if as_json:
        print_json(channels)
    else:
        print_channels(channels, running=api.url is not None)


@app.command(epilog=examples("agw channel remove feishu"))
def remove(name: Name, home: HomeOption = DEFAULT_HOME) -> None:
    """Remove a channel. Its chats' transcripts stay."""
    with open_api(home) as api:
        api("DELETE", "channels", name)
    print(f"Removed {name}.")
