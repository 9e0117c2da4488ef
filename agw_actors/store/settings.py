"""Agents' and channels' settings. Their secrets go to the secrets file, and only a mask stays here."""

from typing import Any, Generic, TypeVar

from msgspec import Struct

from agw_actors.domain.team import VARIABLE, Settings
from agw_actors.settings.secrets import MASK, SecretsFile
from agw_actors.store.database import Database
from agw_actors.store.table import LiveTable

S = TypeVar("S", bound=Settings)


class SettingsRow(Struct, frozen=True):
    id: str
    settings: dict[str, Any]
    secrets_entry: str | None
    created_at: float


class SettingsTable(LiveTable[SettingsRow], Generic[S]):
    def __init__(self, database: Database, name: str, settings_type: type[S], secrets: SecretsFile) -> None:
        super().__init__(database, name, SettingsRow, load="ORDER BY created_at, rowid")
        self._settings_type = settings_type
        self._secrets = secrets
        # Replaced and never changed, so that what is derived from it can tell when it is out of date.
        self.masked = {row.id: settings_type.model_validate(row.settings) for row in self}

    def revealed(self, name: str) -> dict[str, Any]:
        row = self[name]
        return row.settings | self._secrets.read(row.secrets_entry)

    def save(self, settings: S, now: float) -> None:
        """Takes settings with their secrets."""
        fields = settings.model_dump(mode="json")
        secrets = {
            name: fields[name]
            for name in settings.secret_fields
            if fields[name] and not VARIABLE.fullmatch(fields[name])
        }
        fields |= dict.fromkeys(secrets, MASK)
        old = self.get(settings.name)
        entry = old.secrets_entry if old else None
        if secrets != self._secrets.read(entry):
            entry = self._secrets.add(secrets) if secrets else None
        self._put(SettingsRow(settings.name, fields, entry, old.created_at if old else now))

    def amend(self, name: str, **fields: object) -> None:
        """For fields that are not secret, and valid as they stand."""
        row = self[name]
        self._put(SettingsRow(name, row.settings | fields, row.secrets_entry, row.created_at))

    def delete(self, name: str) -> None:
        self.remove(name)
        self.masked = {other: settings for other, settings in self.masked.items() if other != name}

    def _put(self, row: SettingsRow) -> None:
        self.add(row)
        self.masked = self.masked | {row.id: self._settings_type.model_validate(row.settings)}
