"""A project's own rules, from .guardian.toml. They add findings, and have no way to clear one."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from agw_actors.guardian.review.patterns import PatternTable
from agw_actors.guardian.review.places import RULES_FILE, Place
from agw_actors.guardian.review.verdict import Rule, Text

_LARGEST_FILE = 256 * 1024
_TEXTS = ("id", "risk", "reason", "safer", "reason_zh", "safer_zh")
_LISTS = ("commands", "writes", "reads")
_ASK_FIRST = Text("Ask before doing this.", "请先征得同意。")


class ProjectRules:
    def __init__(self, workspace: str) -> None:
        self._file = Path(workspace, RULES_FILE)
        self.stamp = self.current_stamp()
        self.problem = ""
        try:
            entries = [(_rule(entry), entry) for entry in _entries(self._file)] if self.stamp else []
        except (OSError, ValueError) as error:
            self.problem, entries = f"{RULES_FILE}: {error}", []
        self.commands = PatternTable((rule, rule.commands) for rule, _ in entries)
        self._paths = {
            access: [(rule, pattern) for rule, entry in entries for pattern in entry.get(access, ())]
            for access in ("reads", "writes")
        }

    def current_stamp(self) -> tuple[int, int] | None:
        try:
            status = self._file.stat()
        except OSError:
            return None
        return status.st_ctime_ns, status.st_size

    def on_path(self, access: str, place: Place, with_contents: bool = False) -> Iterator[Rule]:
        for rule, pattern in self._paths[access] if place.zone == "workspace" else ():
            anchored = pattern.removeprefix("./").strip("/")
            starts = ("", "*/") if "/" not in pattern.rstrip("/") else ("",)
            forms = [start + anchored.replace("**/", "*") + end for start in starts for end in ("", "/*")]
            is_above = with_contents and f"{anchored}/".startswith(f"{place.inner}/".lstrip("/"))
            if is_above or any(fnmatchcase(place.inner, form) for form in forms):
                yield rule


def _entries(file: Path) -> list[dict[str, Any]]:
    import tomllib  # Only a project with rules pays for this import.

    if not file.is_file() or file.stat().st_size > _LARGEST_FILE:
        raise ValueError(f"it must be a file of at most {_LARGEST_FILE // 1024} KB")
    document = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    entries = document.pop("rule", [])
    if document:
        raise ValueError(f"unknown key {next(iter(document))!r}; each rule starts with [[rule]]")
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise ValueError("each rule starts with [[rule]]")
    return entries


def _rule(entry: dict[str, Any]) -> Rule:
    name = entry.get("id", "")
    for key, value in entry.items():
        if key in _LISTS:
            entry[key] = value = [value] if isinstance(value, str) else value
            if not isinstance(value, list) or not all(
                isinstance(each, str) and each.strip() for each in value
            ):
                raise ValueError(f"rule {name!r}: {key} must be a list of texts")
        elif key not in _TEXTS:
            raise ValueError(f"rule {name!r}: unknown key {key!r}")
        elif not isinstance(value, str):
            raise ValueError(f"rule {name!r}: {key} must be text")
    if not name or not entry.get("reason") or not any(map(entry.get, _LISTS)):
        raise ValueError(f"rule {name!r} needs an id, a reason, and one of {', '.join(_LISTS)}")
    risk = entry.get("risk", "medium").strip().lower()
    if risk not in ("medium", "high"):
        raise ValueError(f"rule {name!r}: risk must be medium or high")
    commands = "\n".join(entry.get("commands", ()))
    if re.search(r"^\s*\S*\*", commands, re.M):
        raise ValueError(f"rule {name!r}: a command starts with a program's name, without wildcards")
    reason = Text(entry["reason"], entry.get("reason_zh", entry["reason"]))
    safer = Text(entry["safer"], entry.get("safer_zh", entry["safer"])) if "safer" in entry else _ASK_FIRST
    return Rule(f"project.{name}", risk, reason, safer, commands)
