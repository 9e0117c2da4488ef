"""A backup is a ZIP file of the ledger, its attachments, the settings and, if wanted, the secrets."""

import json
import re
import shutil
import tempfile
import time
import zlib
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from msgspec import Struct

from agw_actors.domain.errors import Conflict, Invalid, Unavailable
from agw_actors.settings.config import ConfigFile
from agw_actors.settings.disk import whole_or_not_at_all
from agw_actors.settings.home import Home, read_json, write_json
from agw_actors.settings.secrets import SecretsFile
from agw_actors.store.database import Database
from agw_actors.store.files import files_in_use

_MEMBER = re.compile(r"ledger\.duckdb|config\.json|secrets\.json|files/[0-9a-f]{64}")
_PASSWORD = ("password", "password_hash")
_PIECE_BYTES = 1_000_000

Progress = Callable[[int, int], None]  # Takes the bytes that are done, and all of them.


class Contents(Struct, frozen=True):
    messages: int
    attachments: set[str]
    open_turns: int
    unsent: int
    secrets_entries: dict[str, str]  # By agent or channel.


class Restored(Struct, frozen=True):
    contents: Contents
    lacking_secrets: list[str]
    tokens: list[str]  # The names of those that must be made again.
    replaced: Path | None  # Where the home's earlier state is now.


def write_backup(
    home: Home, ledger: Path, target: Path, secrets: dict[str, Any] | None, progress: Progress
) -> Contents:
    """`ledger` is a copy. The target is private to the user, and whole or not there."""
    contents, config = _examine(ledger), read_json(home.config)
    if secrets is None and "admin" in config:
        config["admin"] = {key: value for key, value in config["admin"].items() if key not in _PASSWORD}
    members = {"ledger.duckdb": ledger} | {
        f"files/{name}": home.files / name for name in contents.attachments
    }
    members = {name: path for name, path in members.items() if path.exists()}
    copy = _copier(sum(path.stat().st_size for path in members.values()), progress)
    with whole_or_not_at_all(target) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("config.json", json.dumps(config, indent=2, ensure_ascii=False))
        if secrets is not None:
            archive.writestr("secrets.json", json.dumps(secrets, indent=2))
        for name, path in members.items():
            archive.compression = ZIP_DEFLATED if path == ledger else ZIP_STORED  # Most are packed already.
            with path.open("rb") as source, archive.open(name, "w", force_zip64=True) as member:
                copy(source, member)
    return contents


def restore_backup(home: Home, source: Path, progress: Progress, *, replace: bool) -> Restored:
    """Into a home that is not in use. Nothing there changes until all of the backup has been checked."""
    if home.ledger.exists() and not replace:
        raise Conflict(
            f"{home.path} has a ledger. Choose another --home, or set this one aside with --force."
        )
    with tempfile.TemporaryDirectory(prefix="restoring-", dir=home.path) as folder:
        new = Home(Path(folder))
        try:
            _unpack(source, new, progress)
            contents, tokens = _examine(new.ledger), _void_keys(new.ledger)
        except (BadZipFile, zlib.error, EOFError, Unavailable) as error:
            raise Invalid(f"{source} is not a backup of AGW, or it is damaged: {error}") from None
        if not new.secrets.exists():  # The home's own go on working.
            admin = read_json(home.config).get("admin", {})
            ConfigFile(new).change({"admin": {key: admin[key] for key in _PASSWORD if key in admin}})
            write_json(new.secrets, read_json(home.secrets))
        ConfigFile(new).load()
        replaced = _set_aside(home)
        for path in (new.config, new.secrets, new.files, new.ledger):
            path.rename(home.path / path.name)
    lacking = [who for who, entry in contents.secrets_entries.items() if not SecretsFile(home).read(entry)]
    return Restored(contents, lacking, tokens, replaced)


def _examine(ledger: Path) -> Contents:
    """Opening it also replays its journal, and migrates an older version's."""
    database = Database.open(ledger)
    with closing(database.connection):
        database.run("DELETE FROM pairing_codes")
        [(messages, open_turns, unsent)] = database.run(
            "SELECT (SELECT count(*) FROM messages), (SELECT count(*) FROM turns WHERE ended_at IS NULL), "
            "(SELECT count(*) FROM outbox)"
        )
        entries = database.run(
            "FROM (SELECT 'agent ' || id, secrets_entry FROM agents "
            "UNION ALL SELECT 'channel ' || id, secrets_entry FROM channels) WHERE secrets_entry IS NOT NULL"
        )
        return Contents(messages, files_in_use(database), open_turns, unsent, dict(entries))


def _void_keys(ledger: Path) -> list[str]:
    """Any token or login may have been revoked since the backup. Returns the tokens' names."""
    database = Database.open(ledger)
    with closing(database.connection):
        database.run("DELETE FROM logins")
        return sorted(name for (name,) in database.run("DELETE FROM tokens RETURNING name"))


def _unpack(source: Path, new: Home, progress: Progress) -> None:
    new.files.mkdir(mode=0o700)
    with ZipFile(source) as archive:
        members = [member for member in archive.infolist() if _MEMBER.fullmatch(member.filename)]
        if "ledger.duckdb" not in archive.namelist():
            raise BadZipFile("it holds no ledger")
        copy = _copier(sum(member.file_size for member in members), progress)
        for member in members:
            with archive.open(member) as packed, whole_or_not_at_all(new.path / member.filename) as file:
                copy(packed, file)


def _set_aside(home: Home) -> Path | None:
    state = (home.ledger, home.ledger.with_suffix(".duckdb.wal"), home.files, home.config, home.secrets)
    if not (present := [path for path in state if path.exists()]):
        return None
    folder = tempfile.mkdtemp(prefix=time.strftime("replaced-%Y%m%d-"), dir=home.path)
    for path in present:
        shutil.move(path, folder)
    return Path(folder)


def _copier(total: int, progress: Progress) -> Callable[[Any, Any], None]:
    done = 0

    def copy(source: Any, target: Any) -> None:
        nonlocal done
        while piece := source.read(_PIECE_BYTES):
            done += target.write(piece)
            progress(done, total)

    return copy
