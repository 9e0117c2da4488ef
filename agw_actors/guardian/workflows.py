"""A workflow as it is kept in `workflows/<id>.json`. It is read and written only while the store is open."""

import re
import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from agw_actors.guardian import checkpoints, disk
from agw_actors.guardian.errors import GuardianError, NotSaved
from agw_actors.guardian.store import DAY, OpenStore

_ID = re.compile(r"[A-Za-z0-9_.-]{1,128}")
PRUNED = "Its checkpoint is no longer in the store."


class FileCheckpoint(msgspec.Struct, rename="camel", omit_defaults=True):
    file_path: str
    success: bool
    checkpoint_id: str | None = None
    hash: str | None = None
    error: str | None = None


class Workflow(msgspec.Struct, rename="camel"):
    workflow_id: str
    workspace_root: str
    proposed_action: str = ""
    mode: str = ""
    status: str = ""
    completed_steps: list[str] = []
    checkpoints: list[FileCheckpoint] = []
    review: dict[str, Any] = {}

    @property
    def saved(self) -> list[FileCheckpoint]:
        return [checkpoint for checkpoint in self.checkpoints if checkpoint.checkpoint_id]

    def checkpoint(self, store: OpenStore, names: list[str]) -> None:
        """A file keeps its first checkpoint, so a resumed workflow still leads back to before it began."""
        self.checkpoints = self.saved
        for earlier in self.checkpoints:
            if record := store.record(earlier.checkpoint_id or ""):
                store.keep([record])
            else:
                earlier.success, earlier.error = False, f"{PRUNED} Start a new workflow."
        root = Path(self.workspace_root)
        known = {_place(root, earlier.file_path) for earlier in self.checkpoints}
        new = [
            name for place, name in {_place(root, name): name for name in names}.items() if place not in known
        ]
        for name, saved in zip(new, checkpoints.save(store, root, new, self.workflow_id), strict=True):
            self.checkpoints.append(
                FileCheckpoint(name, True, saved.id, saved.digest.hex() or None)
                if saved.id
                else FileCheckpoint(name, False, error=saved.warning)
            )

    def write(self, store: OpenStore) -> None:
        path = path_of(store.folder, self.workflow_id)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        text = msgspec.json.format(msgspec.json.encode(self)) + b"\n"
        disk.replace_file(path, text, 0o600, writer=store.folder)
        disk.sync_folder(path.parent)
        expired = path.stat().st_mtime - (store.limits.days + 1) * DAY
        for other in path.parent.glob("*.json"):
            if other.lstat().st_mtime < expired:
                other.unlink()


def new_id() -> str:
    return f"guardian-workflow-{time.time_ns() // 10**6}-{secrets.token_hex(4)}"


def checked(name: str, value: str) -> str:
    if not _ID.fullmatch(value):
        raise GuardianError(f"{name} must be 1 to 128 letters, digits, `_`, `.` or `-`.")
    return value


def path_of(store_folder: Path, workflow_id: str) -> Path:
    return store_folder / "workflows" / f"{checked('workflowId', workflow_id)}.json"


def read(store: OpenStore, workflow_id: str) -> Workflow | None:
    path = path_of(store.folder, workflow_id)
    try:
        workflow = msgspec.json.decode(path.read_bytes(), type=Workflow)
    except FileNotFoundError:
        return None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise NotSaved(
            f"{path} is damaged: {error}. Delete it; its checkpoints can still be restored."
        ) from None
    workflow.workflow_id = workflow_id
    return workflow


def _place(root: Path, name: str) -> Path | str:
    with suppress(GuardianError):
        return checkpoints.locate(root, name)
    return name
