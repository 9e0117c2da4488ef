"""A task's git worktree, on the agent's machine. It blocks.

AGW makes worktrees and never removes one, so nothing that is uncommitted or ignored there can be lost.
"""

import subprocess
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from tempfile import mkdtemp

from filelock import FileLock

from agw_actors.backends.protocol import BackendError
from agw_actors.settings.home import Home

_GIT_SECONDS = 600  # A checkout may fetch large files.


class Repository:
    """The one that holds a workspace. Raises `BackendError` if it cannot have worktrees."""

    def __init__(self, workspace: str, home: Home, environment: Mapping[str, str]) -> None:
        self._workspace = Path(workspace)
        self._environment = {**environment, "LC_ALL": "C"}
        if not self._workspace.is_dir():
            raise _needs(f"a workspace, and there is no folder {workspace}")
        try:
            found = self._git("rev-parse", "--git-common-dir", "--show-toplevel")
        except BackendError as error:
            if "not a git repository" in str(error):
                raise _needs(f"a git repository, and {workspace} is in none") from None
            raise
        common, top = ((self._workspace / line).resolve() for line in found.splitlines())
        self._inner = self._workspace.resolve().relative_to(top)
        if not self._git("rev-list", "-1", "--ignore-missing", "HEAD", "--"):
            raise _needs(f"a commit to start from, and {top} has none")
        # Agents that share a repository find the same worktrees. No agent's name starts with a dot.
        self._shelf = home.workspace(".worktrees") / sha256(bytes(common)).hexdigest()[:12]

    def worktree(self, task_id: str, branch: str) -> Path:
        """Makes it if it is not there, from the branch, or else from the workspace's commit."""
        self._shelf.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = self._shelf.resolve() / task_id
        unfinished = path.with_suffix(".unfinished")
        with FileLock(self._shelf / "lock"):
            if unfinished.exists() or not path.exists():
                if path.exists():  # Half made, so its missing files would pass for deleted.
                    path.rename(mkdtemp(prefix=f"{unfinished.name}-", dir=self._shelf))
                if self._is_registered(path):  # Only git's note of the folder is left.
                    self._git("worktree", "remove", "--force", "--force", str(path))
                unfinished.touch()
                has_branch = self._git("for-each-ref", f"refs/heads/{branch}")
                source = [str(path), branch] if has_branch else ["-b", branch, str(path), "HEAD"]
                self._git("worktree", "add", "--quiet", *source)
                unfinished.unlink()
        if (current := self._git("branch", "--show-current", folder=path)) != branch:
            found = current or "no branch"
            raise BackendError(f"the task's worktree {path} is on {found}; run `git switch {branch}` there")
        return path

    def workspace_in(self, worktree: Path) -> Path:
        """The agent's may be a folder deep in the repository, and one that git does not track."""
        (folder := worktree / self._inner).mkdir(parents=True, exist_ok=True)
        return folder

    def uncommitted(self, worktree: Path) -> int:
        status = self._git("--no-optional-locks", "status", "--porcelain", "-uall", folder=worktree)
        return len(status.splitlines())

    def _is_registered(self, path: Path) -> bool:
        return f"worktree {path}" in self._git("worktree", "list", "--porcelain").splitlines()

    def _git(self, *arguments: str, folder: Path | None = None) -> str:
        try:
            done = subprocess.run(
                ["git", "-C", str(folder or self._workspace), *arguments],
                env=self._environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="surrogateescape",
                timeout=_GIT_SECONDS,
            )
        except FileNotFoundError:
            raise _needs("git, which is not installed on this agent's machine") from None
        except subprocess.TimeoutExpired:
            raise BackendError(f"git did not finish within {_GIT_SECONDS} s") from None
        if done.returncode:
            raise BackendError(f"git: {done.stderr.strip()}")
        return done.stdout.rstrip("\n")


def _needs(what: str) -> BackendError:
    return BackendError(f"`isolation: worktree` needs {what}")
