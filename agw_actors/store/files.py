"""Attachments' bytes, in a folder beside the database, named by their hash."""

import hashlib
import mimetypes
import re
import time
from contextlib import suppress
from pathlib import Path

from agw_actors.domain.attachments import LARGEST_FILE, safe_name
from agw_actors.domain.errors import Invalid, NotFound, TooLarge, Unavailable
from agw_actors.domain.messages import Attachment
from agw_actors.domain.stream import File
from agw_actors.settings.disk import whole_or_not_at_all
from agw_actors.store.database import Database

_UNKNOWN = "application/octet-stream"
# The second is what `curl --data-binary` calls everything.
_MEANINGLESS = (_UNKNOWN, "application/x-www-form-urlencoded")
_UNSENT_UPLOAD_SECONDS = 86_400


def put_file(database: Database, file: File) -> Attachment:
    """Returns once it is on disk."""
    name = safe_name(file.name)
    if len(file.data) > LARGEST_FILE:
        raise TooLarge(f"{name} is too large: the limit is {LARGEST_FILE:,} bytes.")
    if not file.data:
        raise Invalid(f"{name} is empty.")
    file_id = hashlib.sha256(file.data).hexdigest()
    path = _path_of(database, file_id)
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with whole_or_not_at_all(path) as draft:
            draft.write(file.data)
    except OSError as error:
        raise Unavailable(f"{name} cannot be stored: {error.strerror}.") from None
    return Attachment(file_id, name, _media_type(name, file.media_type), len(file.data))


def get_file(database: Database, file_id: str) -> bytes:
    return _existing(database, file_id).read_bytes()


def describe_files(database: Database, files: list[tuple[str, str, str]]) -> tuple[Attachment, ...]:
    """From the id, name and media type by which a client refers to what it has uploaded."""
    return tuple(
        Attachment(
            file_id,
            safe_name(name),
            _media_type(name, media_type),
            _existing(database, file_id).stat().st_size,
        )
        for file_id, name, media_type in files
    )


def files_in_use(database: Database) -> set[str]:
    found = database.run(
        "SELECT DISTINCT unnest(regexp_extract_all(files, '[0-9a-f]{64}')) FROM ("
        "SELECT files FROM messages UNION ALL SELECT files FROM cards UNION ALL SELECT files FROM outbox "
        "UNION ALL SELECT goal FROM tasks UNION ALL SELECT inbound FROM preparing) WHERE files != '[]'"
    )
    return {file_id for (file_id,) in found}


def remove_unused_files(database: Database) -> None:
    """Those of erased messages, and uploads that were never sent."""
    since = time.time() - _UNSENT_UPLOAD_SECONDS
    if paths := list(database.folder("files").glob("*")):
        in_use = files_in_use(database)
        for path in paths:
            with suppress(FileNotFoundError):
                if path.name not in in_use and path.stat().st_mtime < since:
                    path.unlink()


def _media_type(name: str, declared: str) -> str:
    declared = declared.partition(";")[0].strip().lower()
    is_telling = re.fullmatch(r"[a-z]+/[a-z0-9.+-]{1,100}", declared) and declared not in _MEANINGLESS
    return declared if is_telling else mimetypes.guess_type(name)[0] or _UNKNOWN


def _existing(database: Database, file_id: str) -> Path:
    if not re.fullmatch("[0-9a-f]{64}", file_id) or not (path := _path_of(database, file_id)).exists():
        raise NotFound("There is no such file. Upload it with POST /api/files.")
    return path


def _path_of(database: Database, file_id: str) -> Path:
    return database.folder("files") / file_id
