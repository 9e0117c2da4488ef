"""Where a path or an address leads, and what kind of thing is there.

Paths are strings here, because they hold wildcards and marks, and `pathlib` takes many times as long.
"""

import os
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from posixpath import basename, expanduser, normpath, realpath
from typing import Literal, NamedTuple

from agw_actors.guardian.review.marks import UNKNOWN, is_known
from agw_actors.guardian.review.rules import paths

RULES_FILE = ".guardian.toml"
_STORE = ".agentops"
_LONGEST_PATH = 4096
_DEEPEST_PATH = 40  # Each level costs a system call.
_LOOPBACK = r"localhost|[\w.-]+\.localhost|127(?:\.\d+){1,3}|0\.0\.0\.0|\[::1?\]|host\.docker\.internal|0|"

Zone = Literal["workspace", "scratch", "outside", "system", "disk", "void", "unknown"]


class Place(NamedTuple):
    path: str
    zone: Zone
    inner: str = ""  # The path from the workspace, if it lies there.

    @property
    def name(self) -> str:
        return basename(self.path)

    @property
    def is_disposable(self) -> bool:
        if self.zone != "workspace":
            return self.zone in ("scratch", "void")
        folders = set(self.inner.split("/"))
        if not paths.SOURCE_FOLDERS.isdisjoint(folders):
            folders -= paths.MAYBE_SOURCE_FOLDERS
        is_made = not paths.DISPOSABLE_FOLDERS.isdisjoint(folders)
        return is_made or self.inner.endswith(paths.DISPOSABLE_ENDINGS)

    @property
    def is_in_git(self) -> bool:
        is_routine = self.path.endswith((".lock", "/info/exclude"))
        return "/.git/" in f"{self.path}/" and self.zone != "scratch" and not is_routine

    @property
    def runs_at_startup(self) -> bool:
        if self.name in paths.STARTUP_NAMES and self.zone != "workspace":
            return True
        return any(map(self._own_part.__contains__, paths.STARTUP_PATHS))

    @property
    def is_secret(self) -> bool:
        name = self.name
        if any(map(self._own_part.__contains__, paths.SECRET_PATHS)):
            return not (name.endswith(".pub") or self.path.endswith(paths.PUBLIC_AMONG_SECRETS))
        if has_wildcard(name) and name.strip("*?") not in ("", ".json"):
            return _is_secret_name(name.strip("*")) or (name[0] == "." and fnmatchcase(".env", name))
        if "/templates/" in self._own_part:  # As in a Helm chart.
            return not name.endswith(paths.PLAIN_ENDINGS) and _is_secret_name(name)
        if self.path.startswith("/proc/"):
            return name == "environ"
        in_secrets = "/secrets/" in self._own_part.removesuffix(f"{name}/")
        return _is_secret_name(name) or (
            in_secrets and ("." not in name or name.endswith(paths.PLAIN_ENDINGS))
        )

    @property
    def _own_part(self) -> str:
        """A workspace may itself lie in a folder such as ~/.config/opencode."""
        return f"/{self.inner}/" if self.zone == "workspace" else f"{self.path}/"


class Places:
    def __init__(self, workspace: str, protected: Iterable[str], home: str | None = None) -> None:
        self.home = realpath(home or expanduser("~"))
        self.workspace = realpath(workspace)
        named = [*protected, "~/.agw", *filter(None, map(os.environ.get, ("AGW_HOME", "AGENTOPS_STORE_DIR")))]
        self.protected_variables = {name[1:] for name in named if name[:1] == "$"}
        self._addresses = [_address_pattern(name) for name in named if "://" in name]
        folders = [name for name in named if name[:1] not in ("", "$") and "://" not in name]
        self._protected = [self.locate(folder, self.workspace).path for folder in folders]

    def locate(self, text: str, folder: str, follow: bool = True, scratch_counts: bool = True) -> Place:
        """Unless `follow`, a final symlink is itself the place."""
        if text[:1] == "~":
            user, slash, rest = text[1:].partition("/")
            text = (f"/home/{user}" if user else self.home) + slash + rest
        path = text if text[:1] == "/" else f"{folder}/{text}"
        if not is_known(text[:1]) or path[0] != "/" or len(path) > _LONGEST_PATH or "\0" in path:
            return Place(normpath(f"/{UNKNOWN}/{text}"), "unknown")
        if normpath(path).startswith(paths.HARMLESS_DEVICES):
            return Place(normpath(path), "void")
        parent, _, name = path.rpartition("/")
        is_link_itself = not follow and name not in ("", ".", "..")
        path = f"{_resolved(parent or '/').rstrip('/')}/{name}" if is_link_itself else _resolved(path)
        if is_within(path, self.workspace):
            return Place(path, "workspace", path[len(self.workspace) :].lstrip("/"))
        counts = (scratch_counts or text[:1] == "/") and ".." not in text
        return Place(path, "scratch" if counts and self._is_scratch(path) else self._zone_of(path))

    def is_protected(self, place: Place) -> bool:
        if place.name == RULES_FILE or f"/{_STORE}/" in f"{place.path}/":
            return True
        roots = self._protected
        if place.zone == "workspace":  # A workspace that was put inside a protected folder is still free.
            roots = [root for root in roots if not is_within(self.workspace, root)]
        if has_wildcard(place.path):
            own = (f"{self.workspace}/{_STORE}", f"{self.workspace}/{RULES_FILE}")
            return any(_could_be_within(place.path, root) for root in (*roots, *own))
        return any(is_within(place.path, root) for root in roots)

    def holds_protected(self, place: Place) -> bool:
        return place.zone != "workspace" and any(is_within(root, place.path) for root in self._protected)

    def names_protected(self, text: str) -> bool:
        """The text holds a protected address, or the name of a protected variable."""
        return any(name in text for name in self.protected_variables) or any(
            re.search(address, text, re.I) for address in self._addresses
        )

    def is_vital(self, place: Place) -> bool:
        path = place.path.rstrip("*.").rstrip("/")
        return is_within(self.home, path or "/") or path[1:] in paths.SYSTEM_FOLDERS

    def _is_scratch(self, path: str) -> bool:
        for folder in (*paths.TEMPORARY_FOLDERS, *(f"{self.home}/{name}" for name in paths.SCRATCH_IN_HOME)):
            if path.startswith(f"{folder}/"):
                top = path[len(folder) + 1 :].partition("/")[0]
                is_named = is_known(top[:1]) and top[:1] not in "*?[" and top != ".*"
                kept = (self.workspace, self.home) if folder in paths.TEMPORARY_FOLDERS else (self.workspace,)
                if is_named and not any(_could_be_within(f"{folder}/{top}", root, True) for root in kept):
                    return True
        return False

    def _zone_of(self, path: str) -> Zone:
        if path.startswith("/dev/"):
            return "disk"
        top = path[1:].partition("/")[0]
        is_personal = top in paths.USER_FOLDERS or is_within(path, self.home)
        is_temporary = path.startswith(paths.TEMPORARY_FOLDERS)
        return "system" if top in paths.SYSTEM_FOLDERS and not (is_personal or is_temporary) else "outside"


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(f"{folder.rstrip('/')}/")


def has_wildcard(text: str) -> bool:
    return "*" in text or "?" in text or "[" in text


def host_of(address: str) -> str:
    authority = re.split(r"[/?#\\]", address.partition("://")[2] or address, maxsplit=1)[0]
    return re.sub(r":[^:\]]*$", "", authority.rpartition("@")[2]).lower()


def is_loopback(address: str) -> bool:
    return re.fullmatch(_LOOPBACK, host_of(address)) is not None


def _resolved(path: str) -> str:
    if path.count("/") > _DEEPEST_PATH:
        path = normpath(path)
    return realpath(path) if path.count("/") <= _DEEPEST_PATH else path


def _address_pattern(address: str) -> str:
    host = _LOOPBACK.rstrip("|") if is_loopback(address) else re.escape(host_of(address))
    port = re.search(r":(\d+)(?:/|$)", address)
    return rf"(?<![\w.-])(?:{host})" + (rf"[:/ ,'\"]{{1,4}}0*{port[1]}(?!\d)" if port else r"(?![\w.-])")


def _could_be_within(wildcard: str, root: str, or_above: bool = False) -> bool:
    given, wanted = wildcard.split("/"), root.split("/")
    return (or_above or len(given) >= len(wanted)) and all(
        part == name
        or (has_wildcard(part) and (part[0] == ".") == (name[:1] == ".") and fnmatchcase(name, part))
        for part, name in zip(given, wanted, strict=False)
    )


def _is_secret_name(name: str) -> bool:
    lower = name.lower()
    if name in paths.SECRET_NAMES:
        return True
    is_json_key = lower.endswith(".json") and any(word in lower for word in paths.SECRET_JSON_WORDS)
    stem, _, ending = lower.lstrip(".").rpartition(".")
    is_note = f".{ending}" in paths.PLAIN_ENDINGS and stem.replace("-", "_").endswith(paths.SECRET_STEMS)
    is_note |= lower.startswith("secrets.") and lower.endswith(paths.PLAIN_ENDINGS)
    if not (
        is_json_key
        or is_note
        or lower.startswith(paths.SECRET_STARTS)
        or lower.endswith(paths.SECRET_ENDINGS)
    ):
        return False
    words = set(re.split(r"[._-]", lower))
    return paths.NOT_SECRET_WORDS.isdisjoint(words) or lower.endswith((".key", "-key.pem"))
