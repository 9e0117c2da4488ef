"""The one decision path of the MCP server, the command line, the hook and the gateway."""

import os
from collections.abc import Iterable

from agw_actors.guardian.review.verdict import Finding, Rule, Text, Verdict

StrPath = str | os.PathLike[str]

_UNKNOWN = Rule(
    "unclear.syntax",
    "medium",
    Text("Guardian cannot tell what this does.", "Guardian 无法判断这个操作会做什么。"),
    Text("Write it as plain, separate commands.", "请改写成简单、独立的命令。"),
)
_ASK = Verdict((Finding(_UNKNOWN, ""),), may_change=True)


class Reviewer:
    """Reviews actions in one workspace. It runs nothing, and bad input gives a finding, never an error.

    `protected` names what is high risk to touch beside Guardian's own rules and store: paths, addresses
    (`http://127.0.0.1:4096`) and variables (`$OPENCODE_SERVER_PASSWORD`).
    """

    def __init__(self, workspace: StrPath, protected: Iterable[StrPath] = ()) -> None:
        self._workspace = workspace

    def command(self, text: str, cwd: StrPath | None = None) -> Verdict:
        """A Bash command line or script."""
        return _ASK._replace(runs_shell=True)

    def action(self, text: str, files: Iterable[StrPath] = ()) -> Verdict:
        """A command, or prose in English or Chinese, and the files that it will write."""
        return _ASK

    def write(self, path: StrPath, content: str | None = None) -> Verdict:
        return _ASK._replace(writes=True)

    def read(self, path: StrPath) -> Verdict:
        return _ASK

    def diff(self, text: str) -> Verdict:
        """A unified diff, or a patch in the `*** Begin Patch` form."""
        return _ASK._replace(writes=True)

    def fetch(self, url: str) -> Verdict:
        return _ASK
