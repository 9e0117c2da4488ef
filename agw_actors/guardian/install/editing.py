"""Changing settings in a file that belongs to another program."""

import copy
import io
import os
import stat
from collections.abc import Sequence
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

import tomlkit
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.util import load_yaml_guess_indent
from tomlkit.exceptions import TOMLKitError

from agw_actors.guardian import disk
from agw_actors.guardian.config_files import parse, read_text
from agw_actors.guardian.errors import GuardianError, explain
from agw_actors.guardian.install import json_text


class ConfigFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._original, self._encoding = read_text(path) if path.exists() else ("", "utf-8")
            self._content = parse(self._original, path.suffix)
        except (GuardianError, OSError) as error:
            raise self._left_alone(explain(error)) from None
        self._newline = "\r\n" if "\r\n" in self._original else "\n"
        self._text = self._unchanged = self._original.replace("\r\n", "\n")

    def get(self, keys: Sequence[str]) -> Any:
        value: Any = self._content
        for count, key in enumerate(keys):
            if not isinstance(value, dict | None):
                raise self._left_alone(f"`{'.'.join(keys[:count])}` does not hold named settings.")
            value = (value or {}).get(key)
        return value

    def set(self, keys: Sequence[str], value: Any) -> None:
        if self.get(keys) == value:
            return
        while self.get(keys[:-1]) is None:
            keys, value = keys[:-1], {keys[-1]: value}
        expected = copy.deepcopy(self._content)
        _assign(expected, keys, value)
        edit = {".toml": _in_toml, ".yaml": _in_yaml}.get(self.path.suffix, json_text.with_value)
        try:
            text = edit(self._text, keys, value)
            intact = parse(text, self.path.suffix) == expected
        except (GuardianError, TOMLKitError, YAMLError):
            intact = False
        if not intact:
            raise self._left_alone(f"`{'.'.join(keys)}` cannot be set without disturbing the rest.")
        self._text, self._content = text, expected

    def save(self) -> bool:
        """Says whether there was anything to save. A link, as into a folder of dotfiles, stays a link."""
        if self._text == self._unchanged:
            return False
        real = Path(os.path.realpath(self.path))
        if (read_text(real)[0] if real.exists() else "") != self._original:
            raise self._left_alone("Another program has just changed it. Try again.")
        real.parent.mkdir(parents=True, exist_ok=True)
        mode = stat.S_IMODE(real.stat().st_mode) if real.exists() else 0o600
        data = self._text.replace("\n", self._newline).encode(self._encoding)
        disk.replace_file(real, data, mode, writer=Path(str(os.getpid())))
        return True

    def _left_alone(self, why: str) -> GuardianError:
        return GuardianError(f"{self.path} was left as it is. {why}")


def _assign(document: Any, keys: Sequence[str], value: Any) -> None:
    reduce(getitem, keys[:-1], document)[keys[-1]] = value


def _in_toml(text: str, keys: Sequence[str], value: Any) -> str:
    document = tomlkit.parse(text)
    _assign(document, keys, value)
    return tomlkit.dumps(document)


def _in_yaml(text: str, keys: Sequence[str], value: Any) -> str:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 2**20
    document, indent, dash_offset = load_yaml_guess_indent(text, yaml=yaml)
    yaml.indent(mapping=dash_offset or indent, sequence=(dash_offset or 0) + 2, offset=dash_offset or 0)
    yaml.representer.add_representer(
        type(None), lambda it, _: it.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    written = io.StringIO()
    if document is None:  # There are at most comments.
        written.write(f"{text}\n".lstrip())
        document = {}
    _assign(document, keys, value)
    yaml.dump(document, written)
    return written.getvalue()
