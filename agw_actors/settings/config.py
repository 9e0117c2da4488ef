"""The gateway's settings. Flags beat the environment, which beats config.json, which beats defaults."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_origin
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field, PositiveFloat, ValidationError, field_validator
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict, SettingsError

from agw_actors.domain.budgets import Caps
from agw_actors.domain.errors import Invalid, describe_problems
from agw_actors.domain.limits import Limits
from agw_actors.settings.home import Home, read_json, write_json
from agw_actors.settings.lines import place_in
from agw_actors.settings.origin import as_origin
from agw_actors.settings.section import Section
from agw_actors.settings.time_zone import zone_named
from agw_actors.settings.voice import Voice


class Api(Section):
    host: str = Field("127.0.0.1", min_length=1, description="The address to listen on.")
    port: int = Field(9900, ge=1, le=65_535, description="The port to listen on.")
    allowed_hosts: tuple[str, ...] = Field((), description="Domain names under which AGW is reached.")
    public_url: str = Field(
        "", description="Where colleagues reach the page, such as https://agw.example.com."
    )

    @field_validator("public_url")
    @classmethod
    def _an_origin(cls, url: str) -> str:
        return url and as_origin(url)

    @property
    def host_names(self) -> set[str]:
        names = ("localhost", self.host, urlsplit(self.public_url).hostname, *self.allowed_hosts)
        return {name.lower() for name in names if name}


class Admin(Section):
    password: str = Field("", description="Replaced by its hash at the next start.")
    password_hash: str = Field("", description="Written by AGW.")
    login_hours: PositiveFloat = Field(168, description="How long a login lasts.")


class Retention(Section):
    days: int = Field(0, ge=0, le=36_500, description="History older than this is erased. 0 keeps it all.")
    deleted_task_days: int = Field(
        30, ge=1, le=36_500, description="How long a deleted task can be restored."
    )


class Config(Section):
    name: str = Field("AGW", min_length=1, max_length=60, description="The gateway's name on the page.")
    language: Literal["auto", "en", "zh"] = Field("auto", description="With auto, each room's own.")
    time_zone: str = Field("", description="Such as Asia/Shanghai. If empty, this machine's.")
    dashboard: bool = Field(True, description="Whether Ray's dashboard runs.")
    api: Api = Api()
    admin: Admin = Admin()
    limits: Limits = Limits()
    budgets: Caps = Caps()
    retention: Retention = Retention()
    voice: Voice = Voice()

    @field_validator("time_zone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            return name and zone_named(name).key
        except Invalid as refusal:
            raise ValueError(str(refusal)) from None

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone) if self.time_zone else zone_named("")


class _Environment(BaseSettings, Config):
    """Gives each setting a variable, such as AGW_LIMITS__QUEUED_TURNS."""

    model_config = SettingsConfigDict(env_prefix="AGW_", env_nested_delimiter="__", env_ignore_empty=True)


@dataclass(frozen=True)
class ConfigFile:
    home: Home
    flags: dict[str, Any] = field(default_factory=dict)

    def load(self) -> Config:
        return self._effective(self._stored())

    def change(self, changes: dict[str, Any]) -> Config:
        """Writes just these settings, and leaves the rest of the file as the operator typed it."""
        stored = self._stored() or {"api": Api().model_dump(include={"host", "port"})}
        stored = _merged(stored, changes)
        _validated(stored, "Invalid settings")
        write_json(self.home.config, stored)
        return self._effective(stored)

    def _stored(self) -> dict[str, Any]:
        return self._respelled(read_json(self.home.config), Config)

    def _respelled(self, typed: dict[str, Any], section: type[BaseModel]) -> dict[str, Any]:
        """Names and choices may be in any letter case."""
        fields: dict[str, Any] = {}
        for key, value in typed.items():
            if (name := key.strip().lower().replace("-", "_")) in fields:
                raise Invalid(f"{place_in(self.home.config, [name, name])}: {name} is given twice.")
            kind = section.model_fields[name].annotation if name in section.model_fields else None
            if isinstance(value, dict) and isinstance(kind, type) and issubclass(kind, BaseModel):
                value = self._respelled(value, kind)
            elif isinstance(value, str) and get_origin(kind) is Literal:
                value = value.strip().lower()
            fields[name] = value
        return fields

    def _effective(self, stored: dict[str, Any]) -> Config:
        _validated(stored, self.home.config)
        try:
            stored = _merged(stored, EnvSettingsSource(_Environment)())
        except SettingsError as error:
            raise Invalid(f"An AGW_ environment variable is wrong: {error}") from None
        _validated(stored, "An AGW_ environment variable is wrong")
        return _validated(_merged(stored, self.flags), "A flag is wrong")


def _validated(fields: dict[str, Any], source: str | Path) -> Config:
    try:
        return Config.model_validate(fields)
    except ValidationError as error:
        source = place_in(source, error.errors()[0]["loc"]) if isinstance(source, Path) else source
        raise Invalid(f"{source}: {describe_problems(error.errors())}") from None


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A change to None takes the setting out, so that its default applies."""
    merged = dict(base)
    for key, value in changes.items():
        if value is None:
            merged.pop(key, None)
        elif isinstance(value, dict):
            section = merged.get(key)
            merged[key] = _merged(section if isinstance(section, dict) else {}, value)
        else:
            merged[key] = value
    return merged
