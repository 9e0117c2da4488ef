"""Reading and replacing one file, whole or not at all."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from agw_actors.guardian.errors import GuardianError, TooLarge
from agw_actors.guardian.store import MB, digest_of


def read_file(path: bytes | Path, most: int) -> bytes:
    """Never waits on a pipe, and never reads a device."""
    with open(
        path, "rb", buffering=0, opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)
    ) as file:
        status = os.fstat(file.fileno())
        if not stat.S_ISREG(status.st_mode):
            raise GuardianError("It is not a file, a link or a folder.")
        if status.st_size > most:
            raise TooLarge(f"It is larger than {most / MB:g} MB.")
        return file.readall()


def replace_file(path: Path, data: bytes, mode: int, *, writer: Path) -> None:
    draft = _draft_of(path, writer)
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(data)
            file.flush()
            inherit_owner(draft, path)
            os.fchmod(file.fileno(), mode)
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def replace_with_link(path: Path, target: bytes, *, writer: Path) -> None:
    draft = _draft_of(path, writer)
    try:
        draft.symlink_to(os.fsdecode(target))
        inherit_owner(draft, path)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def inherit_owner(new: Path, place: Path) -> None:
    """What root puts back must stay its owner's."""
    status = (place if new != place and os.path.lexists(place) else place.parent).lstat()
    if os.geteuid() == 0 or status.st_uid == os.geteuid():
        with suppress(OSError):  # Not every file system has owners.
            os.lchown(new, status.st_uid, status.st_gid)


def sync_folder(folder: Path) -> None:
    """Makes the renames in it outlast a power cut."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _draft_of(path: Path, writer: Path) -> Path:
    """A writer always picks the same name, so that trying again clears what a kill left."""
    draft = path.with_name(f".guardian-{digest_of(bytes(writer) + bytes(path)).hex()[:16]}")
    draft.unlink(missing_ok=True)
    return draft
