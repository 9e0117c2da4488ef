"""Which paths a workspace's ignore files leave out, as git would decide."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from agw_actors.guardian.disk import read_file
from agw_actors.guardian.errors import GuardianError
from agw_actors.guardian.store import MB, digest_of

IGNORE_FILES = (b".gitignore", b".agwignore")  # The later one wins.
# Many a workspace has no ignore file. One can take these back with `!`.
ALWAYS_IGNORED = ("node_modules/", ".venv/", "__pycache__/")


def repository_of(root: Path) -> Path | None:
    return next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), None)


@dataclass(frozen=True)
class Rules:
    # A folder, the text of its ignore file, and whether that binds tracked files too. The nearest is first.
    layers: tuple[tuple[bytes, bytes, bool], ...] = ()
    key: bytes = b""

    @classmethod
    def above(cls, root: Path, tracked: frozenset[bytes]) -> "Rules":
        """Those that reach a workspace from the repository that it is, or is a part of."""
        own = cls(key=b"\0".join(sorted(tracked))).with_text(bytes(root), "\n".join(ALWAYS_IGNORED).encode())
        if (repository := repository_of(root)) is None:
            return own
        rules = own.with_file(bytes(repository), b".git/info/exclude")
        folder = repository
        for part in root.relative_to(repository).parts:
            for name in IGNORE_FILES:
                rules = rules.with_file(bytes(folder), name)
            folder /= part
            if rules.ignores(bytes(folder), is_folder=True):
                return own  # The workspace only happens to lie there, as in a home folder kept in git.
        return rules

    def with_file(self, folder: bytes, name: bytes) -> "Rules":
        try:
            return self.with_text(folder, read_file(folder + b"/" + name, MB), name == b".agwignore")
        except (GuardianError, OSError):
            return self  # As git does. The snapshot then holds more, not less.

    def with_text(self, folder: bytes, text: bytes, binds_tracked: bool = False) -> "Rules":
        key = digest_of(self.key + folder + bytes([binds_tracked]) + text)
        return Rules(((folder + b"/", text, binds_tracked), *self.layers), key)

    def ignores(self, path: bytes, *, is_folder: bool, is_tracked: bool = False) -> bool:
        """For an absolute path whose own folder is not ignored."""
        for folder, text, binds_tracked in self.layers:
            if path.startswith(folder) and (binds_tracked or not is_tracked):
                relative = os.fsdecode(path[len(folder) :])
                name = relative.rpartition("/")[2]
                for pattern in _patterns(text, is_folder):
                    if pattern.regex.match(relative if pattern.anchored else name):
                        return pattern.ignores
        return False


@dataclass(frozen=True, slots=True)
class _Pattern:
    regex: re.Pattern[str]
    anchored: bool
    ignores: bool


@lru_cache(maxsize=512)
def _patterns(text: bytes, for_folders: bool) -> list[_Pattern]:
    """The last line first. Neighbours that decide alike are joined, which makes matching much faster."""
    runs: list[tuple[bool, dict[bool, list[str]]]] = []
    for line in reversed(os.fsdecode(text).removeprefix("\ufeff").replace("\r\n", "\n").split("\n")):
        line = line if line.endswith("\\ ") else line.rstrip(" ")
        if not line or line.startswith("#") or (line.endswith("/") and not for_folders):
            continue
        ignores, glob = not line.startswith("!"), line.removeprefix("!").removesuffix("/")
        with suppress(ValueError, re.error):  # Git skips a line that makes no sense, too.
            source = re.compile(_exactly(glob)).pattern
            if not runs or runs[-1][0] != ignores:
                runs.append((ignores, {}))
            runs[-1][1].setdefault("/" in glob, []).append(source)
    return [
        _Pattern(re.compile("|".join(sources), re.DOTALL), anchored, ignores)
        for ignores, run in runs
        for anchored, sources in run.items()
    ]


def _exactly(glob: str) -> str:
    """pathspec's expressions also match all that is below a path, which `!folder` must not bring back."""
    glob = "/" + glob.removeprefix("/")
    if glob.endswith("/**"):
        glob += "/*"
    source: str | None = GitIgnoreSpecPattern.pattern_to_regex(glob)[0]
    if not source:
        raise ValueError(glob)
    return source if source == "." else source.removesuffix("(?:(?P<ps_d>/)|$)") + r"\Z"
