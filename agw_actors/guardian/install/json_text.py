"""Setting one value in JSON, JSONC or JSON5 text. Every other character stays, comments included."""

import json
import re
from collections.abc import Sequence
from typing import Any

import pyjson5

from agw_actors.guardian.config_files import is_blank

_TOKEN = re.compile(
    r"""(?P<comment>//[^\n]*|/\*.*?\*/)|"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|[][{}:,]|[^][{}:,\s"'/]+""",
    re.DOTALL,
)
_INDENT = re.compile(r"^[ \t]+(?=[\"'\w])", re.MULTILINE)

Tokens = list[re.Match[str]]


def with_value(text: str, keys: Sequence[str], value: Any) -> str:
    """For valid text, in which all but the last key lead to objects that exist."""
    if is_blank(text):
        text = f"{text}\n{{}}\n".lstrip()
    tokens = [token for token in _TOKEN.finditer(text) if not token["comment"]]
    start = 0
    for key in keys[:-1]:
        start, _ = _members(tokens, start)[0][key]
    members, close = _members(tokens, start)
    step = found[0] if (found := _INDENT.search(text)) else "  "
    margin = "\n" + step * len(keys)
    written = json.dumps(value, indent=step, ensure_ascii=False).replace("\n", margin)
    if keys[-1] in members:
        first, last = members[keys[-1]]
        return text[: tokens[first].start()] + written + text[tokens[last].end() :]
    # It goes last, after any comment that follows the last member.
    comma_at = tokens[close - 1].end()
    comma = "," * (tokens[close - 1][0] not in "{,")
    comments = text[comma_at : tokens[close].start()].rstrip()
    member = f"{margin}{json.dumps(keys[-1])}: {written}{margin.removesuffix(step)}"
    return text[:comma_at] + comma + comments + member + text[tokens[close].start() :]


def _members(tokens: Tokens, start: int) -> tuple[dict[str, tuple[int, int]], int]:
    """For the object that opens at `start`: each value's first and last token, and the closing token."""
    members = {}
    at = start + 1
    while (name := tokens[at][0]) != "}":
        first = last = at + 2
        depth = 0
        while depth := depth + (tokens[last][0] in "[{") - (tokens[last][0] in "]}"):
            last += 1
        members[pyjson5.decode(name) if name[0] in "\"'" else name] = (first, last)
        at = last + 1 + (tokens[last + 1][0] == ",")
    return members, at
