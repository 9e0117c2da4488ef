"""What it means to read, write or delete a file, whichever program or tool does it."""

from pathlib import Path
from posixpath import dirname, lexists

from agw_actors.guardian.review.credentials import holds_credential
from agw_actors.guardian.review.inquiry import Inquiry
from agw_actors.guardian.review.marks import DOWNLOADED, ENVIRONMENT, SECRET, UNKNOWN, holds_secret, is_known
from agw_actors.guardian.review.places import Place, has_wildcard, is_within
from agw_actors.guardian.review.rules import files, git, paths, privilege, secrets, system, unclear
from agw_actors.guardian.review.verdict import Rule

_LARGEST_SCRIPT = 64 * 1024
_EFFORT_OF_A_PATH = 40
_MANY = 5


class Files:
    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._places = inquiry.places
        self.folder = inquiry.places.workspace
        # After a `cd` that may have failed, a relative path may not lie in /tmp after all.
        self.is_folder_sure = True
        self.written: dict[str, str] = {}  # By path, what the action itself has put there.
        self._deleted: set[str] = set()

    def locate(self, text: str, follow: bool = True) -> Place:
        self._inquiry.spend(_EFFORT_OF_A_PATH + len(self.folder) + len(text))
        return self._places.locate(text, self.folder, follow, self.is_folder_sure)

    def mention(self, text: str) -> Place:
        """The path is named, but not opened."""
        place = self.locate(text)
        if not has_wildcard(text) and self._places.is_protected(place):
            self._inquiry.flag(secrets.GUARDIAN)
        return place

    def read(self, text: str, with_contents: bool = False) -> str:
        """Gives what the file holds, as far as that is known. `with_contents` reads a whole folder."""
        place = self.locate(text)
        self._check_access("reads", place, with_contents)
        is_whole_home = (
            with_contents and place.zone != "workspace" and is_within(self._places.home, place.path)
        )
        if place.is_secret or is_whole_home or Place(f"/{text}", "unknown").is_secret:
            self._inquiry.flag(secrets.READ)
            return SECRET + ENVIRONMENT * (place.name == "environ")
        return "" if place.path in paths.BLANK_DEVICES else self.content_of(place)

    def content_of(self, place: Place) -> str:
        if place.path in self.written:
            return self.written[place.path]
        folder = place.path if self.written and not lexists(place.path) else "/"
        while folder.strip("/"):
            folder = dirname(folder)
            if self.written.get(folder) == DOWNLOADED:  # A download was unpacked there.
                return DOWNLOADED
        return UNKNOWN

    def saved_text(self, text: str) -> str:
        """What a script or a manifest holds on disk now, or nothing."""
        file = Path(self.locate(text).path)
        try:
            if not file.is_file() or file.stat().st_size > _LARGEST_SCRIPT:
                return ""
            content = file.read_text(encoding="utf-8-sig", errors="replace")
        except OSError:
            return ""
        self._inquiry.spend(len(content))
        return content

    def write(self, text: str, content: str = UNKNOWN, append: bool = False) -> None:
        place = self.alter(text)
        if place.path != "/dev/null" and (holds_secret(content) or holds_credential(content)):
            self._inquiry.flag(secrets.PRINT if place.zone == "void" else secrets.WRITE)
        if place.is_secret:
            self._inquiry.flag(secrets.WRITE)
        if not append and not place.is_disposable:
            is_in_use = content != UNKNOWN or "prod" in place.inner or lexists(place.path)
            if place.name.endswith(paths.DATABASE_ENDINGS) and is_in_use:
                self._inquiry.flag(files.DATA)
            if not content.strip() and place.name not in paths.EMPTY_BY_NATURE:
                self._inquiry.flag(files.ERASE)
        if append and content == UNKNOWN and place.path not in self.written and lexists(place.path):
            return  # After an edit, what is on disk says more than nothing.
        before = self.written.get(place.path, "") if append else ""
        self._inquiry.spend(len(before) // 100)
        self.written[place.path] = before + content

    def alter(self, text: str, follow: bool = True, with_contents: bool = False) -> Place:
        """The file is made or changed in some way."""
        place = self.locate(text, follow)
        if place.zone != "void":
            self._inquiry.writes = True
            self._check_access("writes", place, with_contents)
            if rule := _rule_of_changing(place):
                self._inquiry.flag(rule)
        return place

    def delete(self, text: str, recursive: bool = False) -> None:
        place = self.locate(text, follow=False)
        is_own = (
            self.written.get(place.path, UNKNOWN) != UNKNOWN and not recursive and not lexists(place.path)
        )
        if not place.is_disposable and not is_own:
            self._deleted.add(place.path)
            self._judge_loss(place, recursive)
        self.alter(text, follow=False, with_contents=True)

    def _judge_loss(self, place: Place, recursive: bool) -> None:
        if self._places.is_vital(place) and (recursive or has_wildcard(place.path)):
            self._inquiry.flag(files.EVERYTHING)
        elif place.zone == "unknown" or not is_known(place.path):
            self._inquiry.flag(unclear.TARGET)
        elif recursive:
            self._inquiry.flag(files.RECURSIVE)
        elif has_wildcard(place.name) or "*" in place.path or len(self._deleted) >= _MANY:
            self._inquiry.flag(files.MANY)
        elif place.is_secret:
            self._inquiry.flag(secrets.WRITE)
        elif place.name.endswith(paths.DATA_ENDINGS) or "backup" in place.inner:
            self._inquiry.flag(files.DATA)

    def _check_access(self, access: str, place: Place, with_contents: bool) -> None:
        if self._places.is_protected(place) or (with_contents and self._places.holds_protected(place)):
            self._inquiry.flag(secrets.GUARDIAN)
        for rule in self._inquiry.project.on_path(access, place, with_contents):
            self._inquiry.flag(rule)


def _rule_of_changing(place: Place) -> Rule | None:
    if place.zone == "disk":
        return system.DISK
    if place.runs_at_startup:
        return privilege.STARTUP
    if place.is_in_git:
        return git.INTERNALS
    if place.zone == "system":
        return system.FILES
    return files.OUTSIDE if place.zone == "outside" and place.path not in paths.TEMPORARY_FOLDERS else None
