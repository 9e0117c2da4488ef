"""A frozen home is an archive of the home, a workspace, and what the API answered then."""

import sqlite3
import tarfile
import time
from contextlib import closing
from pathlib import Path

FOLDER = Path(__file__).parent
WORKSPACE = "/srv/project"  # As the ledger knows it. The archive has it as `project`.
PASSWORD, TOKEN, API_KEY = "a frozen password", "agw_a-frozen-token", "sk-frozen"
ATTACHMENT = "季度,预算\nQ1,12000\n".encode()


def thaw(archive, folder):
    with tarfile.open(archive) as packed:
        packed.extractall(folder, filter="data")
    return folder / "home"


def move_snapshots(home, old, new):
    """Their store knows the workspace by its path, and forgets what has not been used for long."""
    folder = home.snapshots(Path(old)).rename(home.snapshots(Path(new)))
    with closing(sqlite3.connect(folder / "checkpoints.db", isolation_level=None)) as store:
        for column in ("workspace", "path"):
            store.execute(
                f"UPDATE records SET {column} = ? WHERE {column} = ?", (bytes(Path(new)), bytes(Path(old)))
            )
        store.execute("UPDATE records SET used_at = ?", (time.time(),))
        store.execute("VACUUM")
