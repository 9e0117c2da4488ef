"""Running somebody's SQL. It never reaches the ledger, or any process of the gateway.

It runs in a process of its own, on Parquet copies of the views. That DuckDB holds nothing else, can open
no other file and has its settings locked, and the process is killed at its limits.
"""

import json
import subprocess
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

import duckdb
import msgspec
import psutil

from agw_actors.domain.errors import Invalid, TooLarge

MOST_ROWS = 100_000
_MOST_BYTES = 2_000_000_000
_WATCH_SECONDS = 0.02
_TABLE_FUNCTIONS = ("range", "generate_series", "unnest", "json_each", "json_tree")
_ENCODER = msgspec.json.Encoder(decimal_format="number", enc_hook=str)
_OPTIONS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_persistent_secrets": False,
    "python_enable_replacements": False,
    "memory_limit": "1GB",
    "temp_directory": "",
    "threads": 1,  # The other cores are the gateway's.
}


def views_read_by(query: str, views: Collection[str]) -> list[str]:
    """Refuses, with a reason, what would fail in the sandbox or only tell of the sandbox itself."""
    with duckdb.connect(config=_OPTIONS | {"enable_external_access": False}) as parser:
        [(text,)] = parser.execute("SELECT json_serialize_sql(?::TEXT)", [query]).fetchall()
    parsed = json.loads(text)
    if parsed.get("error_type") == "parser":
        raise Invalid(parsed["error_message"])
    if parsed["error"] or len(parsed["statements"]) != 1:
        raise Invalid("The views are read-only: give one SELECT statement.")
    nodes = list(_nodes_of(parsed))
    own = {entry["key"].lower() for node in nodes for entry in node.get("cte_map", {}).get("map", [])}
    tables = {node["table_name"].lower() for node in nodes if node.get("type") == "BASE_TABLE"}
    calls = {
        node["function"]["function_name"].lower() for node in nodes if node.get("type") == "TABLE_FUNCTION"
    }
    if others := sorted((tables - own - set(views)) | calls.difference(_TABLE_FUNCTIONS)):
        raise Invalid(f"{others[0]} cannot be read. The views are {', '.join(views)}.")
    return [view for view in views if view in tables]


def run_sandboxed(query: str, files: dict[str, str], time_zone: str, seconds: float) -> dict[str, Any]:
    """`files` has each view's Parquet file. Gives `columns` and `rows`."""
    job: bytes | None = json.dumps({"query": query, "files": files, "time_zone": time_zone}).encode()
    deadline, pipe = time.monotonic() + seconds, subprocess.PIPE
    with psutil.Popen([sys.executable, "-I", "-m", __name__], stdin=pipe, stdout=pipe, env={}) as child:
        try:
            while (output := _output_of(child, job)) is None:
                job = None
                if time.monotonic() > deadline:
                    raise TooLarge(f"The query was stopped after {seconds:g} s. --timeout allows it more.")
                with suppress(psutil.NoSuchProcess):
                    if child.memory_info().rss > _MOST_BYTES:
                        raise TooLarge(f"The query was stopped at {_MOST_BYTES / 1e9:g} GB of memory.")
        finally:
            with suppress(psutil.NoSuchProcess):
                child.kill()
    result: dict[str, Any] = json.loads(output or '{"error": "The query ended its process."}')
    if "error" in result:
        raise Invalid(result["error"])
    return result


def _output_of(child: psutil.Popen, job: bytes | None) -> bytes | None:
    with suppress(subprocess.TimeoutExpired):
        return bytes(child.communicate(job, _WATCH_SECONDS)[0])
    return None


def _nodes_of(tree: object) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
    for branch in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from _nodes_of(branch)


def _answer(query: str, files: dict[str, str], time_zone: str) -> dict[str, Any]:
    connection = duckdb.connect(config=_OPTIONS)
    for view, path in files.items():
        connection.read_parquet(path).create_view(view)
    connection.execute("SET enable_progress_bar = false; SET TimeZone = ?", [time_zone])
    connection.execute("SET allowed_paths = ?", [list(files.values())])
    connection.execute("SET enable_external_access = false; SET lock_configuration = true")
    [statement] = connection.extract_statements(query)
    if statement.type != duckdb.StatementType.SELECT:
        return {"error": "The views are read-only."}
    rows = connection.execute(statement).fetchmany(MOST_ROWS + 1)
    if len(rows) > MOST_ROWS:
        return {"error": f"The result has over {MOST_ROWS:,} rows. Add a LIMIT, or use `agw export`."}
    return {"columns": [column for column, *_ in connection.description], "rows": rows}


if __name__ == "__main__":
    try:
        sys.stdout.buffer.write(_ENCODER.encode(_answer(**json.load(sys.stdin))))
    except duckdb.Error as error:
        print(json.dumps({"error": str(error).partition("\n\n")[0]}))
