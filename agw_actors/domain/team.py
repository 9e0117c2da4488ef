"""What an operator configures: agents and channels."""

import re
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar
from urllib.parse import urlsplit

from msgspec import Struct
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from agw_actors.domain.errors import Invalid, describe_problems
from agw_actors.domain.nodes import NODE_NAME, NODE_NAME_RULE

VARIABLE = re.compile(r"\$\{(\w+)\}")
_NAME = re.compile(r"\w(?:[\w.-]{0,38}\w)?")
_NOT_FOR_BACKEND = {
    *("is_master", "description", "instructions", "aliases", "max_parallel", "policy"),
    *("only_chats", "only_people", "open_chats"),
    *("input_price", "output_price", "day_tokens", "day_cost"),
}


def _check_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise ValueError("a name has 1 to 40 letters or digits, with - _ or . between them, and no spaces")
    return name


def _check_node(name: str) -> str:
    if name and not NODE_NAME.fullmatch(name.lower()):
        raise ValueError(NODE_NAME_RULE)
    return name.lower()


def _check_url(url: str) -> str:
    if not url or VARIABLE.search(url):
        return url
    parts = urlsplit(url)
    if (
        parts.scheme not in ("http", "https", "ws", "wss")
        or not parts.hostname
        or parts.port == 0
        or " " in url
    ):
        raise ValueError("must be an address that starts with http://, https://, ws:// or wss://")
    if "@" in parts.netloc:
        raise ValueError("must hold no user name or password; those have settings of their own")
    return url.rstrip("/")


Name = Annotated[str, AfterValidator(_check_name)]
Url = Annotated[str, AfterValidator(_check_url)]
_NodeName = Annotated[str, AfterValidator(_check_node)]
_Price = Annotated[float, Field(ge=0, le=10**6)] | None
Policy = Literal["guarded", "ask", "read_only", "trusted"]
AsksFirst = Literal["always", "partly", "never", "unknown"]  # Before it runs a command or edits a file.


class Settings(BaseModel):
    """What agents and channels have in common."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, str_strip_whitespace=True, coerce_numbers_to_str=True
    )
    # These fields are kept in the secrets file, and masked everywhere else.
    secret_fields: ClassVar[tuple[str, ...]] = ()

    name: Name
    type: str
    enabled: bool = True

    @model_validator(mode="before")
    @classmethod
    def _null_means_default(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            return fields
        return {key: value for key, value in fields.items() if value is not None}

    @field_validator("type", "policy", "isolation", mode="before", check_fields=False)
    @classmethod
    def _in_any_case(cls, choice: object) -> object:
        return choice.strip().lower() if isinstance(choice, str) else choice


S = TypeVar("S", bound=Settings)


def validated(settings_type: type[S], fields: dict[str, Any]) -> S:
    try:
        return settings_type.model_validate(fields)
    except ValidationError as error:
        raise Invalid(describe_problems(error.errors())) from None


class Agent(Settings):
    """A named member of the team."""

    secret_fields = ("password", "api_key")

    is_master: bool = Field(False, description="Answers messages that name nobody.")
    description: str = Field("", max_length=1_000, description="What the others are told about it.")
    instructions: str = Field("", max_length=20_000, description="Standing instructions, in its briefing.")
    aliases: tuple[Name, ...] = Field((), max_length=20, description="Other names that it answers to.")
    max_parallel: int = Field(1, ge=1, le=256, description="How many rooms it serves at once.")
    policy: Policy = Field("guarded", description="What becomes of its requests for permission.")
    endpoint: Url = ""
    model: str = ""
    user_name: str = ""
    password: str = ""
    api_key: str = ""
    workspace: str = ""
    isolation: Literal["none", "worktree"] = Field(
        "none", description="With `worktree`, it works on a git branch of its own in each task."
    )
    node: _NodeName = Field("", description="In a cluster: the machine with its backend and workspace.")
    command: str = Field("", description="The program that AGW starts: a command line, or a preset's name.")
    session_field: str = Field("", description="openai: the body field that takes a session id.")
    session_header: str = Field("", description="openai: the header that takes a session id.")
    only_chats: tuple[str, ...] = Field((), description="If given, the only chats that it serves.")
    only_people: tuple[str, ...] = Field((), description="If given, the only people that it serves.")
    open_chats: tuple[str, ...] = Field((), description="Chats whose members may use its tools.")
    input_price: _Price = Field(
        None, description="Dollars for a million input tokens, if no cost is reported."
    )
    output_price: _Price = Field(None, description="The same for output tokens.")
    day_tokens: int = Field(0, ge=0, le=10**15, description="Tokens that it may use in a day. 0 is no cap.")
    day_cost: float = Field(0, ge=0, le=10**9, description="Dollars that it may cost in a day. 0 is no cap.")

    @model_validator(mode="after")
    def _has_both_prices_or_none(self) -> Self:
        if (self.input_price is None) != (self.output_price is None):
            raise ValueError("give input_price and output_price together")
        return self

    @property
    def connection(self) -> dict[str, Any]:
        """The settings that its backend is built from."""
        return self.model_dump(exclude=_NOT_FOR_BACKEND)

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)


class ChannelSettings(Settings):
    """One connection to a chat platform. Each type adds its own fields in a subclass."""

    model_config = ConfigDict(extra="allow")

    owners: tuple[str, ...] = Field((), description="The platform's ids of the people who own it.")
    allowed_chats: tuple[str, ...] = Field((), description="Chats in which everybody is a member.")
    final_only: bool = Field(False, description="Saves API calls: answers do not stream.")
    monthly_quota: int = Field(0, ge=0, description="API calls a month, if limited. Streaming ends at 80%.")
    node: _NodeName = Field("", description="In a cluster: the machine that connects. If empty, any.")

    @property
    def account(self) -> str:
        """Names the bot on its platform. Two channels on one account would split its messages."""
        return self.name


class Traits(Struct, frozen=True, kw_only=True):
    """What a type of backend declares about itself, so that the core need not know its name."""

    keeps_sessions: bool  # If not, AGW sends the room's history with every turn.
    runs_tools: bool = False
    scripted: bool = False  # Part of the demo team, which the first real agent replaces.
    needs: tuple[str, ...] = ()  # The settings that an agent of this type must give.
    starts_program: bool = False  # It then always has a workspace.
    works_anywhere: bool = False  # Each session can have a folder of its own, as `isolation` needs.
    takes: tuple[str, ...] = ()  # Media types, as patterns such as "image/*".
    largest_file: int = 20_000_000
    most_files: int = 10
    largest_prompt: int | None = None  # In bytes, with the briefing.
    gives: tuple[Literal["text", "reasoning", "tools", "files", "usage", "cost"], ...] = ()  # "text" streams.
    asks: tuple[Literal["permission", "question"], ...] = ()
    hears_reasons: bool = False  # A refusal can carry one. If not, the next turn is told.


AgentState = Literal["online", "offline", "disabled"]
ChannelState = Literal["connected", "connecting", "failed", "disabled"]


class Coverage(Struct, frozen=True):
    """How much of an agent's work Guardian gets to see."""

    asks_first: AsksFirst = "unknown"
    workspace: str | None = None  # The folder that is snapshotted.

    def guards(self, agent: Agent) -> bool:
        return self.asks_first == "always" and agent.policy != "trusted"


class Status(Struct, frozen=True):
    state: AgentState | ChannelState
    detail: str = ""
    coverage: Coverage | None = None  # Of an agent that runs tools and is online.


class Vitals(Struct, frozen=True):
    """What a channel has seen since it was last set up."""

    calls: int = 0
    last_pong_at: float | None = None
    last_event_at: float | None = None
    trouble: str = ""  # Why its calls keep failing.
    can_send: bool = True
