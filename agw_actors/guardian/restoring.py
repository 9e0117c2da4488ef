"""Putting checkpoints back, after saving what they overwrite."""

import os
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from agw_actors.guardian.checkpoints import Contents, add_record
from agw_actors.guardian.errors import GuardianError, NotSaved, TooLarge, explain
from agw_actors.guardian.store import MB, OpenStore, Record
from agw_actors.guardian.workspace import ABSENT, Moves, State, Workspace, parents_of, shown


@dataclass(frozen=True)
class Restored:
    path: str
    success: bool
    message: str


@dataclass
class _Target:
    record: Record
    contents: Contents
    problems: dict[bytes, str] = field(default_factory=dict)


def restore(store: OpenStore, records: Sequence[Record]) -> tuple[list[Restored], str | None]:
    """A result for each record, and the session that undoes it all, if anything changed.

    Where two records hold the same path, the first wins.
    """
    return _restore(store, [_load(store, record) for record in records])


def restore_latest(store: OpenStore, place: Path) -> tuple[Restored, str | None]:
    """From the newest checkpoint of that path, or of a folder that held it."""
    for record in store.checkpoints_at([bytes(path) for path in (place, *place.parents)]):
        target = _load(store, record._replace(path=bytes(place)))
        if record.path != bytes(place) and not target.problems:
            path, states = _path_of(target.record), target.contents.states
            if path not in states:
                continue
            target.contents = Contents(
                {inner: state for inner, state in states.items() if (inner + b"/").startswith(path + b"/")},
                {
                    up: state
                    for up, state in (target.contents.parents | states).items()
                    if up in parents_of(path)
                },
            )
        (result,), undo = _restore(store, [target])
        return result, undo
    return Restored(shown(bytes(place)), False, f"There is no checkpoint of {shown(bytes(place))}."), None


def _path_of(record: Record) -> bytes:
    return record.path.removeprefix(record.workspace.rstrip(b"/") + b"/")


def _load(store: OpenStore, record: Record) -> _Target:
    try:
        return _Target(record, msgspec.msgpack.decode(store.get(record.digest), type=Contents))
    except NotSaved as error:
        return _Target(record, Contents({}), {_path_of(record): str(error)})


def _restore(store: OpenStore, targets: list[_Target]) -> tuple[list[Restored], str | None]:
    undo = f"undo-{uuid.uuid4().hex[:12]}"
    store.keep(target.record for target in targets)
    changed: set[bytes] = set()
    for root in dict.fromkeys(target.record.workspace for target in targets):
        here = [target for target in targets if target.record.workspace == root]
        workspace = Workspace(Path(os.fsdecode(root)), store)
        moves, failures = _plan(workspace, here, undo)
        store.commit()  # What is about to be overwritten is on the disk first.
        failures |= workspace.apply(moves)
        changed.update(workspace.absolute(path) for path in moves.keys() - failures)
        for target in here:
            target.problems |= {path: failures[path] for path in target.contents.states if path in failures}
    return [_result(target, changed) for target in targets], undo if changed else None


def _plan(workspace: Workspace, targets: list[_Target], undo: str) -> tuple[Moves, dict[bytes, str]]:
    """Finds what differs, and saves it under the session `undo`."""
    moves: Moves = {}
    failures: dict[bytes, str] = {}
    settled: dict[bytes, State] = {}
    named = {path for target in targets for path in target.contents.states}
    for target in targets:
        states, parents = target.contents.states, target.contents.parents
        overwritten = Contents({}, {})
        for path, wanted in sorted(states.items()):
            overruled = any(up in settled and settled[up].kind != "folder" for up in parents_of(path))
            if path in settled or (overruled and wanted != ABSENT):
                continue
            settled[path] = wanted
            try:
                # Where a checkpoint saw no folder, it also saw nothing that is in one now.
                with_contents = wanted.kind != "folder" and target.record.kind == "checkpoint"
                found = _save_current(workspace, path, with_contents)
            except (GuardianError, OSError) as error:
                failures[path] = f"What is there now cannot be saved, so move it away first. {explain(error)}"
                continue
            for inner, current in found.items():
                if current != states.setdefault(inner, ABSENT) and inner not in moves:
                    moves[inner] = (current, states[inner])
                    overwritten.states[inner] = current
        for path, wanted in parents.items():
            with suppress(GuardianError, OSError):  # The paths below it report that.
                current = workspace.state(path)
                if (
                    path not in named
                    and path not in moves
                    and {current.kind, wanted.kind} == {"folder", "absent"}
                ):
                    moves[path] = (current, wanted)
                    overwritten.parents[path] = current
        if overwritten.states or overwritten.parents:
            add_record(workspace, "undo", undo, _path_of(target.record), overwritten)
    return moves, failures


def _save_current(workspace: Workspace, path: bytes, with_contents: bool) -> dict[bytes, State]:
    if workspace.obstacle(path):
        return {path: ABSENT}
    paths = list(workspace.walk(path)) if with_contents else [path]
    if sum(map(workspace.size, paths)) > (most := workspace.store.limits.save_bytes):
        raise TooLarge(f"It holds more than {most / MB:g} MB.")
    return {inner: workspace.state(inner, save=True) for inner in paths}


def _result(target: _Target, changed: set[bytes]) -> Restored:
    record, states = target.record, target.contents.states
    if target.problems:
        named = [f"{shown(path)} was not restored. {why}" for path, why in target.problems.items()]
        more = f" Nor were {len(named) - 5} more." * (len(named) > 5)
        return Restored(shown(record.path), False, " ".join(named[:5]) + more)
    if not any(record.workspace + b"/" + path in changed for path in states):
        message = "Unchanged since its checkpoint."
    elif states.get(_path_of(record)) == ABSENT:
        message = "Removed, as it did not exist at its checkpoint."
    else:
        message = "Restored."
    return Restored(shown(record.path), True, message)
