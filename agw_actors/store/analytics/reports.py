"""What the answers have in common."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec import Struct
from pydantic import BaseModel, ConfigDict

from agw_actors.store.database import Database

# Takes rowids, which hold within one snapshot. Chosen by id, all their neighbours' texts would be unpacked.
AT_PLACES = "rowid IN (SELECT unnest(?::BIGINT[]))"


class Report(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


R = TypeVar("R", bound=Report)


class Period(Struct, frozen=True):
    """From `start` up to, but not including, `end`."""

    time_zone: str
    start: float | None = None
    end: float | None = None

    def filters(self, column: str) -> list[tuple[str, object]]:
        return [(f"{column} >= ?", self.start), (f"{column} < ?", self.end)]


def reports(database: Database, kind: type[R], sql: str, parameters: Sequence[object] = ()) -> list[R]:
    return [kind.model_validate_json(text) for text in database.rows_as_json(sql, parameters)]
