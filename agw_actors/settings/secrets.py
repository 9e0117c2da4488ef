"""The one private file that holds every secret."""

import secrets
from collections.abc import Collection

from agw_actors.settings.home import Home, read_json, write_json

MASK = "********"
_GATEWAY = "gateway"


class SecretsFile:
    """Entries never change. The ledger's row names its entry, so settings and secrets switch together."""

    def __init__(self, home: Home) -> None:
        self._path = home.secrets

    def read(self, entry: str | None) -> dict[str, str]:
        return dict(read_json(self._path).get(entry or "", {}))

    def add(self, values: dict[str, str], entry: str | None = None) -> str:
        entry = entry or secrets.token_hex(8)
        write_json(self._path, {**read_json(self._path), entry: values})
        return entry

    def keep_only(self, entries: Collection[str | None]) -> None:
        stored = read_json(self._path)
        kept = {entry: values for entry, values in stored.items() if entry in entries or entry == _GATEWAY}
        if kept != stored:
            write_json(self._path, kept)

    def gateway_keys(self) -> dict[str, str]:
        """`signing_key` signs logins; `command_token` lets in the `agw` commands of this home's user."""
        if not self.read(_GATEWAY):
            self.add({name: secrets.token_urlsafe(32) for name in ("signing_key", "command_token")}, _GATEWAY)
        return self.read(_GATEWAY)
