"""Writes and patches, from an agent's own tools or from a program that applies them."""

import re
from collections.abc import Iterator
from posixpath import lexists
from typing import NamedTuple

from agw_actors.guardian.review.call import Call
from agw_actors.guardian.review.marks import UNCOMMITTED, UNKNOWN, is_known
from agw_actors.guardian.review.programs.interpreters import SHELLS, language_of, review_saved_script
from agw_actors.guardian.review.programs.registry import models
from agw_actors.guardian.review.rules import git, unclear
from agw_actors.guardian.review.shell.walker import Shell

_LARGEST_SCRIPT = 64 * 1024
_HUNK = r"@@ -\d+(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@"
_PATCH_HEADER = r"\*\*\* (Add File|Update File|Delete File|Move to): (.+)"
_GIT_HEADER = r'diff --git .* ("b/.*"|b/.*)|(?:rename|copy) (?:from|to) (.+)'


class _Change(NamedTuple):
    path: str
    added: list[str]
    is_deletion: bool = False


def review_write(path: str, content: str | None, shell: Shell) -> None:
    shell.inquiry.subject = path
    if content is None or (not content.strip() and not lexists(shell.files.locate(path).path)):
        content = UNKNOWN
    shell.files.write(path, content)
    _review_script(path, content, shell)


def review_diff(text: str, shell: Shell) -> None:
    changes = list(_changes(text))
    if not changes:
        shell.flag(unclear.SYNTAX, "")
    for change in changes:
        shell.inquiry.subject = change.path
        if change.is_deletion:
            shell.files.delete(change.path)
        else:
            content = "\n".join(change.added)
            shell.files.write(change.path, content, append=True)
            _review_script(change.path, content, shell)


@models("patch apply_patch")
def apply_patch(call: Call, shell: Shell) -> None:
    names = call.values("-i", "--input") + call.operands * (call.program == "git")
    texts = [call.stdin, *call.operands, *map(shell.files.saved_text, [*names, shell.input_file])]
    if not call.is_rehearsal and not call.has("--check", "--stat"):
        shell.inquiry.writes = True
        if UNCOMMITTED in call.stdin and call.has("-R", "--reverse") and not call.has("--cached"):
            shell.flag(git.DISCARD)
        for text in texts:
            if "\n" in text and is_known(text[:1]):
                review_diff(text, shell)


def _review_script(path: str, content: str, shell: Shell) -> None:
    """Writing a script runs nothing yet, so only its high risks count."""
    if language_of(path, content) in SHELLS and len(content) <= _LARGEST_SCRIPT:
        with shell.inquiry.keeping(lambda rule: rule.risk == "high"):
            review_saved_script(content, [], shell)


def _changes(text: str) -> Iterator[_Change]:
    added: list[str] = []
    old_path = ""
    old_left = new_left = 0  # Within a hunk, a line such as "--- x" is content.
    for line in text.split("\n"):
        line = line.removesuffix("\r")
        if (old_left > 0 or new_left > 0) and line[:1] in ("+", "-", " ", ""):
            old_left -= line[:1] != "+"
            new_left -= line[:1] != "-"
            if line[:1] == "+":
                added.append(line[1:])
        elif hunk := re.match(_HUNK, line):
            old_left, new_left = int(hunk[1] or 1), int(hunk[2] or 1)
        elif line.startswith("--- "):
            old_path = _path(line[4:])
        elif line.startswith("+++ "):
            path, added = _path(line[4:]), []
            yield _Change(old_path, added, True) if path == "/dev/null" else _Change(path, added)
        elif header := re.match(_PATCH_HEADER, line.strip()):
            added = []
            yield _Change(header[2].strip(), added, header[1] == "Delete File")
        elif header := re.match(_GIT_HEADER, line):
            old_left = new_left = 0
            yield _Change(_path(header[1]) if header[1] else header[2].strip('"'), [])
        elif line[:1] == "+":
            added.append(line[1:])


def _path(field: str) -> str:
    return re.sub(r"^[ab]/", "", field.partition("\t")[0].strip().strip('"'))
