"""The content-addressed store behind checkpoints and snapshots.

It is one SQLite file. An *object* is bytes under their SHA-256, and may refer to other objects. A *record*
is one checkpoint or snapshot, and keeps alive every object that it leads to.
"""

import hashlib
import os
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from filelock import FileLock, Timeout

from agw_actors.guardian.errors import GuardianError, NotSaved

STORE_NAME = ".agentops"
MB = 2**20
DAY = 86_400
LARGEST_FILE = 256 * MB  # A file is held in memory while it is saved.
_LOCK_SECONDS = 300
_DIGEST_BYTES = 32
_SCHEMA = """
PRAGMA auto_vacuum = FULL;
BEGIN;
CREATE TABLE objects (digest BLOB PRIMARY KEY, refs BLOB NOT NULL, data BLOB NOT NULL);
CREATE TABLE records (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, session TEXT NOT NULL, workspace BLOB NOT NULL,
    path BLOB NOT NULL, digest BLOB NOT NULL, saved_at REAL NOT NULL, used_at REAL NOT NULL
);
CREATE INDEX records_by_path ON records (path, kind, used_at);
CREATE INDEX records_by_session ON records (session);
CREATE INDEX records_by_use ON records (used_at);
PRAGMA user_version = 1;
COMMIT;
"""
_RECORDS = "SELECT id, kind, session, workspace, path, digest, saved_at FROM records"

Kind = Literal["checkpoint", "undo", "snapshot"]


@dataclass(frozen=True)
class Limits:
    file_bytes: int = 10 * MB
    save_bytes: int = 1024 * MB  # Of one snapshot, or of the checkpoints of one call.
    save_files: int = 500_000
    store_bytes: int = 4096 * MB
    days: float = 30


class Record(NamedTuple):
    id: str
    kind: Kind
    session: str
    workspace: bytes
    path: bytes  # Absolute. A snapshot's is its workspace.
    digest: bytes
    saved_at: float


def digest_of(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


@dataclass(frozen=True)
class Store:
    folder: Path
    limits: Limits = Limits()

    @contextmanager
    def open(self) -> Iterator["OpenStore"]:
        """Keeps other threads and processes out. What is not committed by the end is dropped."""
        file = self.folder / "checkpoints.db"
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.folder / "lock", timeout=_LOCK_SECONDS):
                os.close(os.open(file, os.O_CREAT | os.O_RDWR, 0o600))  # It may come to hold secrets.
                with closing(sqlite3.connect(file)) as database:
                    database.execute("PRAGMA synchronous = EXTRA")
                    database.execute("PRAGMA fullfsync = ON")
                    if database.execute("PRAGMA user_version").fetchone() == (0,):
                        self._hide_from_git()
                        database.executescript(_SCHEMA)
                    database.execute("BEGIN")  # Or each read would lock the file anew.
                    yield OpenStore(database, self.folder.resolve(), self.limits)
        except Timeout:
            raise GuardianError(f"Another process has held {self.folder} for {_LOCK_SECONDS} s.") from None
        except (sqlite3.Error, OSError) as error:
            raise GuardianError(f"The store {file} cannot be used: {error}.") from error

    def _hide_from_git(self) -> None:
        """So that `git add -A` does not publish the store, and `git clean -fd` does not delete it."""
        if not (ignore_file := self.folder / ".gitignore").exists():
            ignore_file.write_text("/.gitignore\n/checkpoints.db*\n/lock\n/workflows/\n")


class OpenStore:
    def __init__(self, database: sqlite3.Connection, folder: Path, limits: Limits) -> None:
        self._database = database
        self.folder = folder
        self.limits = limits
        self.now = time.time()  # What is saved or used in one opening is pruned together.

    @property
    def has_changed(self) -> bool:
        return self._database.total_changes > 0

    def put(self, data: bytes, refs: Iterable[bytes] = ()) -> bytes:
        """Saving the same bytes again mends a damaged copy, and never takes an object's `refs` away."""
        digest = digest_of(data)
        self._database.execute(
            "INSERT INTO objects VALUES (?, ?, ?) ON CONFLICT DO UPDATE"
            " SET data = excluded.data, refs = max(refs, excluded.refs)"
            " WHERE data != excluded.data OR refs < excluded.refs",
            (digest, b"".join(refs), data),
        )
        return digest

    def get(self, digest: bytes) -> bytes:
        query = "SELECT CAST(data AS BLOB) FROM objects WHERE digest = ?"
        row: tuple[bytes] | None = self._database.execute(query, (digest,)).fetchone()
        if row is None or digest_of(row[0]) != digest:
            raise NotSaved("The saved copy is missing or damaged.")
        return row[0]

    def add(self, record: Record) -> None:
        self._database.execute(
            "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET used_at = excluded.used_at",
            (*record, self.now),
        )

    def record(self, record_id: str) -> Record | None:
        return next(self._records("WHERE id = ?", record_id), None)

    def records_of(self, session: str) -> list[Record]:
        """The oldest first."""
        return list(self._records("WHERE session = ? ORDER BY rowid", session))

    def checkpoints_at(self, paths: list[bytes]) -> list[Record]:
        """The newest first."""
        marks = ", ".join("?" * len(paths))
        return list(
            self._records(f"WHERE path IN ({marks}) AND kind = 'checkpoint' ORDER BY rowid DESC", *paths)
        )

    def last_snapshot(self, workspace: bytes) -> Record | None:
        clause = "WHERE path = ? AND kind = 'snapshot' ORDER BY used_at DESC, rowid DESC LIMIT 1"
        return next(self._records(clause, workspace), None)

    def recent_sessions(self, count: int) -> list[str]:
        query = (
            "SELECT session FROM records WHERE kind != 'snapshot' GROUP BY 1 ORDER BY max(rowid) DESC LIMIT ?"
        )
        return [session for (session,) in self._database.execute(query, (count,))]

    def keep(self, records: Iterable[Record]) -> None:
        """Counts them as just used, so that they are the last to be pruned."""
        rows = [(self.now, record.id) for record in records]
        self._database.executemany("UPDATE records SET used_at = ? WHERE id = ?", rows)

    def commit(self) -> None:
        """On return it is on the disk."""
        (oldest,) = self._database.execute("SELECT min(used_at) FROM records").fetchone()
        expired = oldest and oldest < self.now - (self.limits.days + 1) * DAY
        # Pruning reads the whole store, so it waits a day past the limit, and frees a quarter of the space.
        if expired or self._size_on_disk() > self.limits.store_bytes:
            self.prune()
        self._database.commit()

    def prune(self) -> None:
        """Keeps the most recently used records that fit the limits, and always those in use now."""
        alive: set[bytes] = set()
        (content,) = self._database.execute("SELECT total(length(data)) FROM objects").fetchone()
        room = self.limits.store_bytes * 0.75 * content / self._size_on_disk()
        uses = self._database.execute("SELECT digest, used_at FROM records ORDER BY used_at DESC").fetchall()
        for digest, used_at in uses:
            reached = self._reach(digest, alive)
            room -= sum(reached.values())
            if used_at < self.now and (room < 0 or used_at < self.now - self.limits.days * DAY):
                self._database.execute("DELETE FROM records WHERE used_at <= ?", (used_at,))
                break
            alive.update(reached)
        dead = [row for row in self._database.execute("SELECT digest FROM objects") if row[0] not in alive]
        self._database.executemany("DELETE FROM objects WHERE digest = ?", dead)

    def _size_on_disk(self) -> int:
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        return int(self._database.execute(query).fetchone()[0])

    def _reach(self, start: bytes, known: set[bytes]) -> dict[bytes, int]:
        """The objects that `start` leads to, with their sizes."""
        sizes: dict[bytes, int] = {}
        waiting = [start]
        while waiting:
            if (digest := waiting.pop()) in known or digest in sizes:
                continue
            query = "SELECT refs, length(data) FROM objects WHERE digest = ?"
            refs, sizes[digest] = self._database.execute(query, (digest,)).fetchone() or (b"", 0)
            waiting += [refs[at : at + _DIGEST_BYTES] for at in range(0, len(refs), _DIGEST_BYTES)]
        return sizes

    def _records(self, clause: str, *values: object) -> Iterator[Record]:
        return map(Record._make, self._database.execute(f"{_RECORDS} {clause}", values).fetchall())
