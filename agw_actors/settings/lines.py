"""Pointing at the place in a file that an error is about."""

import json
import re
from collections.abc import Iterable
from pathlib import Path


def place_in(path: Path, words: Iterable[object]) -> str:
    """The file, with the line of the last of these words that can be found after the one before it."""
    content = path.read_bytes() if path.is_file() else b""
    text = content.decode(json.detect_encoding(content), "replace").lower().replace("-", "_")
    text, position = re.sub(r"(?m)^[ \t]*#.*", "", text), None
    for word in words:
        spelled = re.escape(str(word).lower().replace("-", "_"))
        if found := re.compile(rf"(?<!\w){spelled}(?!\w)").search(text, position or 0):
            position = found.end()
    line = text.count("\n", 0, position) + 1
    return str(path) if position is None else f"{path}, line {line}"
