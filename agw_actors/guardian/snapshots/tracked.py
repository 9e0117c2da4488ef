"""Ignored files that git tracks all the same. `git reset --hard` overwrites them, so they are saved."""

import os
import subprocess
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from agw_actors.guardian.snapshots.ignoring import ALWAYS_IGNORED, repository_of
from agw_actors.guardian.snapshots.trees import stamp_of
from agw_actors.guardian.workspace import parents_of

_GIT_SECONDS = 60
_LIST = (
    *("git", "-c", "core.fsmonitor="),  # A repository's configuration could name any program there.
    *("ls-files", "-z", "--cached", "--ignored", "--exclude-standard"),
    *(f"--exclude={pattern}" for pattern in ALWAYS_IGNORED),
)


def tracked_though_ignored(root: Path) -> frozenset[bytes]:
    """With the folders above them."""
    if (repository := repository_of(root)) is None:
        return frozenset()
    git = repository / ".git"
    with suppress(OSError, ValueError):
        if git.is_file():  # A worktree or a submodule.
            git = repository / os.fsdecode(git.read_bytes()).removeprefix("gitdir:").strip()
    return _ask_git(root, (_stamp(git / "index"), _stamp(root / ".gitignore")))


def _stamp(file: Path) -> int | None:
    with suppress(OSError, ValueError):
        return stamp_of(file.stat())
    return None


@lru_cache(maxsize=16)
def _ask_git(root: Path, _stamps: object) -> frozenset[bytes]:
    try:
        listed = subprocess.run(_LIST, cwd=root, capture_output=True, timeout=_GIT_SECONDS).stdout
    except (OSError, subprocess.TimeoutExpired):
        return frozenset()
    return frozenset(each for path in listed.split(b"\0") if path for each in (*parents_of(path), path))
