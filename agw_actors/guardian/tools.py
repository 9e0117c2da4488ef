"""What each MCP tool does, in the JSON that it answers with. The command line uses the same."""

import os
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import msgspec

from agw_actors.guardian import checkpoints, restoring, workflows
from agw_actors.guardian.checkpoints import Saved
from agw_actors.guardian.errors import GuardianError, NotSaved
from agw_actors.guardian.inspection import Finding, Inspector, score, summary, triage
from agw_actors.guardian.inspection.inspector import CACHE_SECONDS
from agw_actors.guardian.places import Places
from agw_actors.guardian.restoring import Restored
from agw_actors.guardian.review import Review, Reviewer, as_review
from agw_actors.guardian.store import LARGEST_FILE, MB, STORE_NAME, Limits, Record, Store
from agw_actors.guardian.workflows import FileCheckpoint, Workflow

Json = dict[str, Any]
Mode = Literal["cheap", "standard", "deep"]

_FINDINGS_BY_MODE = {"cheap": 20, "standard": 50, "deep": 100}
_PLAN = {
    "inspect": "inspect_agent_environment_components",
    "score": "score_agent_surface",
    "triage": "triage_guardian_findings",
    "review": "review_agent_action_plan",
    "checkpoint": "safe_checkpoint",
}
_NEXT = {
    "ready": "Go ahead with the action.",
    "needs_user_approval": "Show the user review.reasons, and go ahead only if they approve.",
    "blocked": "Do not run the action. Tell the user why, and take a safer way.",
}


class Guardian:
    def __init__(self, places: Places) -> None:
        self.workspace = places.project
        folder = places.moved("AGENTOPS_STORE_DIR", self.workspace / STORE_NAME)
        self.store = Store(folder.resolve(), _limits(places.variables))
        self._inspector = Inspector(places)

    @classmethod
    def here(cls, workspace: Path | None = None) -> "Guardian":
        folder = (workspace or Path.cwd()).resolve()
        # Desktop applications start their servers in `/`.
        return cls(Places.here(Path.home().resolve() if folder == folder.parent else folder))

    def review(
        self, action: str, root: str | None, files: Sequence[str], *, allow_writes: bool, allow_shell: bool
    ) -> Review:
        verdict = Reviewer(self._root(root), [self.store.folder]).action(action, files)
        return as_review(verdict, allow_shell=allow_shell, allow_writes=allow_writes)

    def checkpoint(self, name: str, session: str | None) -> Json:
        session, (saved,) = self._save([name], session)
        hint = {"restoreHint": "Call restore_latest with this filePath."} if saved.id else {}
        return {**_checkpoint_json(saved), "sessionId": session, **hint}

    def prepare_edit(
        self, action: str, files: Sequence[str], session: str | None, *, allow_writes: bool, allow_shell: bool
    ) -> Json:
        review = self.review(action, None, files, allow_writes=allow_writes, allow_shell=allow_shell)
        session, results = self._save(files, session)
        saved = [
            {"filePath": name, **_checkpoint_json(one)} for name, one in zip(files, results, strict=True)
        ]
        return {"sessionId": session, "review": review, "checkpoints": saved}

    def restore_latest(self, name: str) -> Json:
        place = checkpoints.locate(self.workspace, name)
        with self.store.open() as store:
            result, undo = restoring.restore_latest(store, place)
        return _restore_json(result) | ({"undoId": undo} if undo else {})

    def inspect(
        self, roots: Sequence[str], most: int, *, instructions: bool = False, max_age: float = CACHE_SECONDS
    ) -> Json:
        findings, cached = self._inspector.inspect(self._extra(roots), max_age)
        return {
            "inspector": "agw-guardian",
            "mode": "read-only",
            "cached": cached,
            **_counts(findings, most),
            "summary": summary(findings),
            "findings": [finding.as_json(instruction=instructions) for finding in findings[:most]],
        }

    def score(self, roots: Sequence[str], most: int) -> Json:
        findings, _ = self._inspector.inspect(self._extra(roots))
        return {"inspected": _counts(findings, most), **score(findings, most)}

    def triage(self, roots: Sequence[str], most: int) -> Json:
        findings, _ = self._inspector.inspect(self._extra(roots))
        return {"inspected": _counts(findings, most), **triage(findings[:most])}

    def run_workflow(
        self,
        workspace_root: str,
        action: str,
        files: Sequence[str] = (),
        *,
        mode: Mode = "cheap",
        workflow_id: str | None = None,
        allow_writes: bool = False,
        allow_shell: bool = False,
        create_checkpoints: bool = True,
        most: int | None = None,
        refresh: bool = False,
    ) -> Json:
        root = self._root(workspace_root)
        workflow_id = workflow_id or workflows.new_id()
        state_path = workflows.path_of(self.store.folder, workflow_id)
        findings, cached = self._inspector.inspect([root], 0 if refresh else CACHE_SECONDS)
        review = self.review(action, str(root), files, allow_writes=allow_writes, allow_shell=allow_shell)
        with self.store.open() as store:
            earlier = workflows.read(store, workflow_id)
            workflow = earlier or Workflow(workflow_id, str(root))
            if workflow.workspace_root != str(root):
                raise GuardianError(f"The workflow {workflow_id} belongs to {workflow.workspace_root}.")
            workflow.checkpoint(store, list(files) if create_checkpoints else [])
            failures = [entry.error for entry in workflow.checkpoints if entry.error]
            if review["risk"] == "high" or failures:
                workflow.status = "blocked"
            else:
                workflow.status = "ready" if review["allowed"] else "needs_user_approval"
            steps = [step for step in _PLAN if step != "checkpoint" or workflow.checkpoints]
            workflow.completed_steps = ["plan", *steps, "persist_state"]
            workflow.proposed_action, workflow.mode, workflow.review = action, mode, dict(review)
            workflow.write(store)
        most = most or _FINDINGS_BY_MODE[mode]
        surface = score(findings, most)
        decision = _decision(workflow)
        next_actions = [decision["nextAction"], *failures]
        if decision["checkpointCreated"]:
            next_actions.append(
                "To take the change back, call guardian_restore_workflow with this workflowId."
            )
        elif review["requiresCheckpoint"] and not failures:
            next_actions.append("Nothing was saved. To have a way back, call again with `files`.")
        return {
            "decision": decision,
            "workflowId": workflow_id,
            "resumed": earlier is not None,
            "statePath": str(state_path),
            "status": workflow.status,
            "mode": mode,
            "completedSteps": workflow.completed_steps,
            "nextActions": next_actions,
            "review": review,
            "surfaceScore": surface | {"topRisks": surface["topRisks"][: 3 if mode == "cheap" else None]},
            "inspection": {
                "cached": cached,
                **_counts(findings, most),
                "summary": summary(findings),
                "topRisks": surface["topRisks"][: 3 if mode == "cheap" else 5],
                "mustFixCount": surface["summary"]["high"],
                "reviewCount": surface["summary"]["medium"],
            },
            "checkpoints": [
                msgspec.to_builtins(msgspec.structs.replace(c, hash=None)) for c in workflow.checkpoints
            ],
            "plan": {
                "agent": "guardian",
                "mode": "on-demand",
                "steps": [
                    {
                        "order": order,
                        "tool": _PLAN[step],
                        "required": step in ("review", "checkpoint"),
                        "tokenMode": mode,
                    }
                    for order, step in enumerate(steps, 1)
                ],
            },
        }

    def restore_workflow(self, workflow_id: str) -> Json:
        """It also takes a `sessionId`, or the `undoId` of a restore."""
        with self.store.open() as store:
            workflow = workflows.read(store, workflow_id)
            if workflow:
                entries = workflow.checkpoints
            elif session := store.records_of(workflow_id):
                entries = [FileCheckpoint(_name_of(record), True, record.id) for record in session]
            else:
                raise NotSaved(f"There is no workflow {workflow_id} in {store.folder}.")
            records = {
                record.id: record for entry in entries if (record := store.record(entry.checkpoint_id or ""))
            }
            restored, undo = restoring.restore(store, list(records.values()))
            if workflow:
                workflow.completed_steps = list(dict.fromkeys([*workflow.completed_steps, "restore"]))
                workflow.write(store)
        by_id = dict(zip(records, restored, strict=True))
        results = [
            {"filePath": entry.file_path}
            | ({"checkpointId": entry.checkpoint_id} if entry.checkpoint_id else {})
            | _restore_json(
                by_id.get(entry.checkpoint_id or "") or Restored("", False, entry.error or workflows.PRUNED)
            )
            for entry in entries
        ]
        count = sum(result.success for result in restored)
        if not entries:
            next_actions = ["This workflow saved no files, so nothing was restored."]
        elif count < len(entries):
            next_actions = ["Tell the user which files were not restored, and why."]
        else:
            next_actions = ["Read the restored files again before you edit them."]
        if undo:
            next_actions.append(
                f"To undo this restore, call guardian_restore_workflow with workflowId {undo}."
            )
        return {
            "workflowId": workflow_id,
            **({"statePath": str(workflows.path_of(self.store.folder, workflow_id))} if workflow else {}),
            "restoredCount": count,
            "requestedRestoreCount": len(entries),
            "success": count == len(entries) > 0,
            "restoreResults": results,
            "nextActions": next_actions,
            **({"undoId": undo} if undo else {}),
        }

    def history(self, count: int) -> list[Json]:
        """What can be restored, the newest first."""
        if not self.store.folder.is_dir():
            return []
        with self.store.open() as store:
            sessions = [store.records_of(session) for session in store.recent_sessions(count)]
        return [
            {
                "id": records[0].session,
                "savedAt": records[0].saved_at,
                "files": [*dict.fromkeys(map(_name_of, records))],
            }
            for records in sessions
        ]

    def _save(self, names: Sequence[str], session: str | None) -> tuple[str, list[Saved]]:
        session = workflows.checked("sessionId", session or f"guardian-{time.time_ns() // 10**6}")
        with self.store.open() as store:
            return session, checkpoints.save(store, self.workspace, names, session)

    def _root(self, name: str | None) -> Path:
        root = self._folder("workspaceRoot", name) if name else self.workspace
        if root == root.parent:
            raise GuardianError("workspaceRoot must be a project's folder, not the whole disk.")
        return root

    def _extra(self, names: Sequence[str]) -> list[Path]:
        return [self._folder("An extra root", name) for name in names]

    def _folder(self, what: str, name: str) -> Path:
        folder = Path(os.path.realpath(checkpoints.locate(self.workspace, name)))
        if not folder.is_dir():
            raise GuardianError(f"{what} must be a folder that exists, and {folder} is not.")
        return folder


def _limits(variables: Mapping[str, str]) -> Limits:
    if not (text := variables.get("AGENTOPS_MAX_CHECKPOINT_SIZE")):
        return Limits()
    try:
        if 0 < (size := float(text) * MB) <= LARGEST_FILE:
            return Limits(file_bytes=int(size))
    except ValueError:
        pass
    raise GuardianError(
        f"AGENTOPS_MAX_CHECKPOINT_SIZE must be a number of MB up to {LARGEST_FILE // MB}, not {text!r}."
    )


def _name_of(record: Record) -> str:
    return os.path.relpath(record.path, record.workspace).decode(errors="backslashreplace")


def _counts(findings: Sequence[Finding], most: int) -> Json:
    return {
        "findingCount": len(findings),
        "returnedCount": min(most, len(findings)),
        "truncated": len(findings) > most,
    }


def _checkpoint_json(saved: Saved) -> Json:
    optional = {"checkpointId": saved.id, "hash": saved.digest.hex(), "warning": saved.warning}
    return {"success": bool(saved.id)} | {key: value for key, value in optional.items() if value}


def _restore_json(result: Restored) -> Json:
    return {
        "success": result.success,
        **({"restoredPath": result.path} if result.success else {}),
        "message": result.message,
    }


def _decision(workflow: Workflow) -> Json:
    count = sum(entry.success for entry in workflow.checkpoints)
    return {
        "workflowId": workflow.workflow_id,
        "status": workflow.status,
        "checkpointCreated": count > 0,
        "checkpointCount": count,
        "nextAction": _NEXT[workflow.status],
        "restoreTool": "guardian_restore_workflow" if count else "restore_latest",
        **({"restoreArgs": {"workflowId": workflow.workflow_id}} if count else {}),
    }
