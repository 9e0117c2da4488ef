"""A workspace's snapshots, on a thread of their own so that the actor's turns go on meanwhile."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from agw_actors.domain.changes import Recorded, Restored, Snapshot, Span
from agw_actors.domain.listings import FileChange
from agw_actors.domain.nodes import folder_of
from agw_actors.guardian.errors import GuardianError
from agw_actors.guardian.snapshots import Snapshots
from agw_actors.guardian.store import Store
from agw_actors.settings.home import Home

log = logging.getLogger(__name__)

_MOST_FILES = 1_000  # That are named in the ledger. An undo restores all.
_DIFF_CHARACTERS = 1_000_000
_MOST_FAILURES = 5
# Nobody wants to hear that these cannot be undone.
_NOISE = {".git", ".agentops", ".agw-files", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"}


class Vault:
    def __init__(self, home: Home, workspace: str) -> None:
        self._workspace = workspace
        self.is_used = False  # The first snapshot reads every file, and later ones only what has changed.
        store = Store(home.snapshots(Path(workspace)))
        self._snapshots = Snapshots(Path(folder_of(workspace)), store, spared=home.path)
        self._thread = ThreadPoolExecutor(1, "snapshots")

    def take(
        self, progress: Callable[[int, int], None] | None = None, *, as_of: int | None = None
    ) -> asyncio.Future[Snapshot | Exception]:
        """Begins at once. A failure is the result, since nobody may wait for it."""
        self.is_used = True
        return asyncio.wrap_future(self._thread.submit(self._take, progress, as_of))

    async def changes_since(self, before: str, mask: Callable[[str], str]) -> Recorded:
        return await asyncio.wrap_future(self._thread.submit(self._changes_since, before, mask))

    async def revert(self, span: Span) -> Restored:
        return await asyncio.wrap_future(self._thread.submit(self._revert, span))

    def _take(self, progress: Callable[[int, int], None] | None, as_of: int | None) -> Snapshot | Exception:
        try:
            return Snapshot(self._workspace, self._snapshots.take(progress, as_of=as_of))
        except Exception as error:
            return _logged(error)

    def _changes_since(self, before: str, mask: Callable[[str], str]) -> Recorded:
        try:
            if (after := self._snapshots.take()) == before:
                return Recorded()
            changes = self._snapshots.changes(before, after)
            # What cannot be undone comes first, so that no long list hides it.
            files = [
                FileChange(each.path, each.kind, each.reason)
                for each in changes.outside
                if _NOISE.isdisjoint(each.path.split("/"))
            ] + [FileChange(each.path, each.kind) for each in changes.files]
            named = files[:_MOST_FILES]
            diffs = self._snapshots.diffs(before, after, {file.path for file in named}, _DIFF_CHARACTERS)
        except Exception as error:
            return Recorded(error=str(_logged(error)))
        shown = {path: mask(diff) for path, diff in diffs.items() if len(diff) <= _DIFF_CHARACTERS}
        return Recorded(after, tuple((file, shown.get(file.path)) for file in named), len(files))

    def _revert(self, span: Span) -> Restored:
        try:
            reverted = self._snapshots.revert(span.wanted, span.held)
        except Exception as error:
            return Restored(error=str(_logged(error)))
        failures = [f"{path}: {why}" for path, why in reverted.failures.items()]
        return Restored(reverted.conflicts, " ".join(failures[:_MOST_FAILURES]))


@cache
def vault_of(home: Home, workspace: str) -> Vault:
    return Vault(home, workspace)


def _logged(error: Exception) -> Exception:
    log.warning("Snapshots: %s", error, exc_info=not isinstance(error, GuardianError))
    return error
