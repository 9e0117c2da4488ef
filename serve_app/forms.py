"""The page's forms, generated from the schemas of the settings that they edit."""

from collections.abc import Iterator
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, Field

from agw_actors.backends.protocol import ListsSettings
from agw_actors.backends.registry import backend_names, backend_type
from agw_actors.channels.protocol import Registers
from agw_actors.channels.registry import channel_names, channel_type
from agw_actors.domain.team import Agent, ChannelSettings
from agw_actors.settings.config import Config
from serve_app.schemas import Schema

Kind = Literal["text", "long_text", "secret", "integer", "number", "switch", "choice", "list"]

_KINDS: dict[str, Kind] = {
    "string": "text",
    "integer": "integer",
    "number": "number",
    "boolean": "switch",
    "array": "list",
}
_LONG_TEXT = 2_000
_SET_ELSEWHERE = ("type", "enabled", "password_hash")
_CONNECTION = (
    "endpoint",
    "model",
    "user_name",
    "password",
    "api_key",
    "workspace",
    "isolation",
    "command",
    "session_field",
    "session_header",
)
_AGENT_BASICS = ("name", "endpoint", "model", "password", "api_key", "workspace", "description", "is_master")


class FormField(Schema):
    name: str
    kind: Kind
    title: str
    description: str
    default: Any
    example: str = ""
    choices: list[str]
    required: bool
    advanced: bool = False


class AgentType(Schema):
    type: str
    scripted: bool = Field(description="Part of the demo team.")
    fields: list[FormField]


class ChannelType(Schema):
    type: str
    scans: bool = Field(description="A QR code can set it up.")
    fields: list[FormField]


class ConfigSection(Schema):
    section: str = Field(description="Its key in the settings. Empty for those at the top.")
    fields: list[FormField]


def agent_types() -> list[AgentType]:
    """Imports every adapter, which takes a while."""
    return [_agent_type(name) for name in backend_names()]


def channel_types() -> list[ChannelType]:
    return [_channel_type(name) for name in channel_names()]


@cache
def config_sections() -> list[ConfigSection]:
    sections = {"": Config} | {
        name: field.annotation
        for name, field in Config.model_fields.items()
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel)
    }
    return [ConfigSection(section=name, fields=list(_fields_of(model))) for name, model in sections.items()]


@cache
def _agent_type(name: str) -> AgentType:
    adapter = backend_type(name)
    traits = adapter.traits
    used = adapter.settings if isinstance(adapter, ListsSettings) else dict.fromkeys(_CONNECTION, "")
    fields = {field.name: field for field in _fields_of(Agent)}
    for field in fields.values():
        field.example = used.get(field.name, "")
        field.required |= field.name in traits.needs
        field.advanced = not field.required and field.name not in _AGENT_BASICS
    shown = dict.fromkeys(["name", *used, *(other for other in fields if other not in _CONNECTION)])
    return AgentType(type=name, scripted=traits.scripted, fields=[fields[each] for each in shown])


@cache
def _channel_type(name: str) -> ChannelType:
    adapter = channel_type(name)
    fields = list(_fields_of(adapter.settings_type))
    for field in fields:
        is_common = field.name in ChannelSettings.model_fields
        field.advanced = not field.required and (is_common or field.kind != "text")
    return ChannelType(type=name, scans=isinstance(adapter, Registers), fields=fields)


def _fields_of(model: type[BaseModel]) -> Iterator[FormField]:
    schema = model.model_json_schema()
    secrets = getattr(model, "secret_fields", ())
    for name, described in schema.get("properties", {}).items():
        # What may be null has its own type first.
        described |= described.get("anyOf", [{}])[0]
        if name not in _SET_ELSEWHERE and (kind := _kind_of(described)):
            yield FormField(
                name=name,
                kind="secret" if name in secrets else kind,
                title=name.replace("_", " ").capitalize(),
                description=described.get("description", ""),
                default=described.get("default"),
                choices=[str(choice) for choice in described.get("enum", ())],
                required=name in schema.get("required", ()),
            )


def _kind_of(described: dict[str, Any]) -> Kind | None:
    if "enum" in described:
        return "choice"
    return (
        "long_text" if described.get("maxLength", 0) > _LONG_TEXT else _KINDS.get(described.get("type", ""))
    )
