"""The one decision path of the MCP server, the command line, the hook and the gateway."""

import os
from collections.abc import Callable, Iterable

from agw_actors.guardian.review.inquiry import Inquiry, TooMuch
from agw_actors.guardian.review.places import Places
from agw_actors.guardian.review.programs import judge
from agw_actors.guardian.review.programs.edits import review_diff, review_write
from agw_actors.guardian.review.programs.network import review_request
from agw_actors.guardian.review.project import ProjectRules
from agw_actors.guardian.review.rules import unclear
from agw_actors.guardian.review.shell.walker import Shell
from agw_actors.guardian.review.verdict import Verdict

StrPath = str | os.PathLike[str]

LONGEST_COMMAND = 128 * 1024
LONGEST_CONTENT = 10 * 1024 * 1024


class Reviewer:
    """Reviews actions in one workspace. It runs nothing, and bad input gives a finding, never an error.

    `protected` names what is high risk to touch beside Guardian's own rules and store: paths, addresses
    (`http://127.0.0.1:4096`) and variables (`$OPENCODE_SERVER_PASSWORD`). A reviewer may be kept and shared
    among threads. It reads the project's rules again when they change. `home` is the agent's `~`, if that is
    not this process's.
    """

    def __init__(
        self, workspace: StrPath, protected: Iterable[StrPath] = (), home: str | None = None
    ) -> None:
        self._places = Places(os.fspath(workspace), [os.fspath(each) for each in protected], home)
        self._project = ProjectRules(self._places.workspace)

    def command(self, text: str, cwd: StrPath | None = None) -> Verdict:
        """A Bash command line or script."""
        verdict = self._review(lambda shell: _in(cwd, shell).review(text), len(text), LONGEST_COMMAND)
        return verdict._replace(runs_shell=True)

    def action(self, text: str, files: Iterable[StrPath] = ()) -> Verdict:
        """A command, or prose in English or Chinese, and the files that it will write."""
        from agw_actors.guardian.review.prose import review_action  # The hook never needs it.

        def review(shell: Shell) -> None:
            for file in files:
                review_write(os.fspath(file), None, shell)
            review_action(text, shell)

        return self._review(review, len(text), LONGEST_COMMAND)

    def write(self, path: StrPath, content: str | None = None) -> Verdict:
        """`content` is the file's new text, or the part of it that is new."""
        return self._review(lambda shell: review_write(os.fspath(path), content, shell), len(content or ""))

    def read(self, path: StrPath) -> Verdict:
        """A file, or a folder that is searched."""
        name = os.fspath(path)
        return self._review(lambda shell: shell.files.read(name, with_contents=True), len(name), subject=name)

    def diff(self, text: str, cwd: StrPath | None = None) -> Verdict:
        """A unified diff, or a patch in the `*** Begin Patch` form."""
        return self._review(lambda shell: review_diff(text, _in(cwd, shell)), len(text))

    def fetch(self, url: str) -> Verdict:
        return self._review(
            lambda shell: review_request(url, "GET", "", shell), len(url), LONGEST_COMMAND, url
        )

    def _review(
        self, review: Callable[[Shell], object], size: int, limit: int = LONGEST_CONTENT, subject: str = ""
    ) -> Verdict:
        if self._project.current_stamp() != self._project.stamp:
            self._project = ProjectRules(self._places.workspace)
        inquiry = Inquiry(self._places, self._project)
        inquiry.subject = subject
        if size > limit:
            inquiry.flag(unclear.TOO_LARGE, f"{size:,} > {limit:,}")
        else:
            try:
                review(Shell(inquiry, judge))
            except (TooMuch, RecursionError):
                inquiry.flag(unclear.TOO_LARGE, "")
            except Exception as error:  # A fault in a model must end in a question, whoever the caller is.
                inquiry.flag(unclear.FAILED, repr(error))
        if self._project.problem:
            inquiry.flag(unclear.PROJECT_RULES, self._project.problem)
        return inquiry.verdict()


def _in(folder: StrPath | None, shell: Shell) -> Shell:
    if folder is not None:
        shell.files.folder = shell.files.mention(os.fspath(folder)).path
    return shell
