"""Writing views, transcripts and copies of the ledger to files, which wait in the home until fetched."""

import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from pydantic import Field

from agw_actors.domain.errors import NotFound
from agw_actors.store.analytics.reports import Period, Report
from agw_actors.store.analytics.views import VIEWS, ViewName
from agw_actors.store.conditions import all_of
from agw_actors.store.database import Database

Format = Literal["parquet", "csv", "jsonl", "md"]

_KEEP_SECONDS = 3_600
_CHUNK_BYTES = 1_000_000
_ID = re.compile(r"[0-9a-f]{32}-[a-z]+\.[a-z]+")
_ISO_8601 = "%Y-%m-%dT%H:%M:%S.%fZ"
_OPTIONS: dict[Format, str] = {
    "parquet": "FORMAT parquet, ROW_GROUP_SIZE 8192",  # A row group is gathered in memory.
    "csv": "FORMAT csv, HEADER",
    "jsonl": "FORMAT json",
    "md": "FORMAT csv, HEADER false, QUOTE '', ESCAPE ''",
}
# What is said goes into a block quote, so that it cannot pass for a heading or for somebody else's words.
_AS_MARKDOWN = r"""
    SELECT concat(
        '### ', regexp_replace(sender, '[[:punct:]]', '\\\0', 'g').regexp_replace('\s+', ' ', 'g'),
        ' · ', strftime(created_at, '%Y-%m-%d %H:%M'), E'\n\n> ',
        regexp_replace(content, '\r\n|\r|\n', E'\n> ', 'g'),
        (files->>'$[*].name').list_transform(
            lambda name: E'\n>\n> 📎 ' || regexp_replace(name, '[[:punct:]]', '\\\0', 'g')
        ).list_aggregate('string_agg', ''),
        E'\n'
    )
"""


class Export(Report):
    id: str
    name: str
    size: int
    rows: int | None = Field(description="Null for a copy of the ledger.")


def export_views(
    database: Database, names: list[ViewName], format: Format, period: Period, room_id: str | None
) -> list[Export]:
    """A file for each, and all as of one moment."""
    database.run("SET TimeZone = ?", [period.time_zone])
    with database.snapshot():
        return [_export(database, name, format, period, room_id) for name in names]


def export_ledger(database: Database) -> Export:
    with _new_file(database, "ledger.duckdb") as path:
        database.copy_to(path, leaving_empty=["pairing_codes"])
    return Export(id=path.name, name="ledger.duckdb", size=path.stat().st_size, rows=None)


def read_export(database: Database, export_id: str, offset: int) -> bytes:
    """The next piece. After the last, the file is gone."""
    path = database.folder("exports") / export_id
    if not (_ID.fullmatch(export_id) and path.exists()):
        raise NotFound("There is no such export. Each can be fetched once, within an hour.")
    with path.open("rb") as file:
        file.seek(offset)
        piece = file.read(_CHUNK_BYTES)
    if not piece:
        path.unlink()
    return piece


def remove_old_exports(database: Database) -> None:
    for path in database.folder("exports").glob("*"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - _KEEP_SECONDS:
                path.unlink()


def _export(
    database: Database, name: ViewName, format: Format, period: Period, room_id: str | None
) -> Export:
    view = VIEWS[name]
    chosen, parameters = all_of(
        [(f"{view.room} = ?", room_id), *(period.filters(view.time) if view.time else ())]
    )
    sql = f"SELECT {view.columns} FROM {view.table} WHERE {view.shows} AND {chosen}"
    if format == "md":
        sql = f"{_AS_MARKDOWN} FROM ({sql})"
    elif format != "parquet":
        columns = [(column, kind) for column, kind, *_ in database.run(f"DESCRIBE {sql}", parameters)]
        sql = f"SELECT {(_for_spreadsheet if format == 'csv' else _for_json)(columns)} FROM ({sql})"
    with _new_file(database, f"{name}.{format}") as path:
        quoted = str(path).replace("'", "''")
        [(rows,)] = database.run(f"COPY ({sql}) TO '{quoted}' ({_OPTIONS[format]})", parameters)
    return Export(id=path.name, name=f"{name}.{format}", size=path.stat().st_size, rows=rows)


def _for_spreadsheet(columns: list[tuple[str, str]]) -> str:
    """No cell is a formula, times are local, and a byte order mark tells Excel that it is UTF-8."""
    cells = {
        "VARCHAR": r"if(regexp_matches({0}, '^[\s\p{{Z}}]*[-=+@＝＋－＠]|^[\t\r]'), '''' || {0}, {0})",
        "TIMESTAMP WITH TIME ZONE": "{0}::TIMESTAMP::TIMESTAMP_S",
    }
    marks = ["\ufeff", *[""] * (len(columns) - 1)]
    return ", ".join(
        f'{cells.get(kind, "{0}").format(column)} AS "{mark}{column}"'
        for mark, (column, kind) in zip(marks, columns, strict=True)
    )


def _for_json(columns: list[tuple[str, str]]) -> str:
    return ", ".join(
        f"strftime(make_timestamp(epoch_us({column})), '{_ISO_8601}') AS {column}"
        if "TIME" in kind
        else column
        for column, kind in columns
    )


@contextmanager
def _new_file(database: Database, name: str) -> Iterator[Path]:
    path = database.folder("exports") / f"{secrets.token_hex(16)}-{name}"
    path.parent.mkdir(mode=0o700, exist_ok=True)
    try:
        yield path
    except BaseException:
        path.unlink(missing_ok=True)
        raise
