"""Reading a host's configuration: JSON with or without comments, JSON5, TOML or YAML."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

import pyjson5
import yaml

from agw_actors.guardian.disk import read_file
from agw_actors.guardian.errors import GuardianError
from agw_actors.guardian.store import MB

Table = dict[str, Any]

_LARGEST = 64 * MB  # Claude Code keeps its history in `.claude.json`.
_ONLY_COMMENTS = re.compile(r"(?:\s|//[^\n]*+|/\*(?>.*?\*/))*+", re.DOTALL)


def read_text(path: Path) -> tuple[str, str]:
    """Its text and its encoding."""
    data = read_file(path, _LARGEST)
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding), encoding
    except UnicodeDecodeError:
        raise GuardianError("It is not UTF-8 text.") from None


def is_blank(text: str) -> bool:
    return bool(_ONLY_COMMENTS.fullmatch(text))


def parse(text: str, suffix: str) -> Table:
    """An error gives the line and never quotes it, as it may hold a secret."""
    content: Any
    try:
        if suffix == ".toml":
            content = tomllib.loads(text)
        elif suffix in (".yaml", ".yml"):
            content = yaml.safe_load(text)
        else:
            content = None if is_blank(text) else _parse_json(text)
    except (ValueError, RecursionError, yaml.YAMLError, pyjson5.Json5Exception) as error:
        form = {".toml": "TOML", ".yaml": "YAML", ".yml": "YAML"}.get(suffix, "JSON")
        raise GuardianError(f"It is not valid {form}{_where(error, text)}.") from None
    if not isinstance(content, dict | None):
        raise GuardianError("It holds a list or a single value, not named settings.")
    return content or {}


def _parse_json(text: str) -> Any:
    try:
        return json.loads(text)  # Unlike pyjson5 it takes half an emoji, as in a history that was cut short.
    except json.JSONDecodeError:
        return pyjson5.decode(text, maxdepth=200)


def _where(error: Exception, text: str) -> str:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return f", at line {error.problem_mark.line + 1}"
    if isinstance(error, pyjson5.Json5Exception) and (
        offset := re.search(r"near (\d+)", error.message or "")
    ):
        line = text.count("\n", 0, int(offset[1]) - 1) + 1
        return f", near line {line}"
    found = re.search(r"\(at line (\d+)", str(error))
    return f", at line {found[1]}" if found else ""
