"""The MCP server: the nine tools' names, parameters and descriptions. Agents read the docstrings."""

import json
from collections.abc import Callable, Mapping
from importlib.metadata import version
from typing import Annotated, Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import Field, ValidationError

from agw_actors.guardian.errors import GuardianError
from agw_actors.guardian.tools import Guardian, Mode

_INSTRUCTIONS = (
    "Guardian reviews an action, saves the files that it will change, and restores them. It never runs the "
    "action. Before you edit, delete, publish or run anything risky, call guardian_run_workflow and follow "
    "decision.nextAction. To take a change back, call guardian_restore_workflow."
)
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_SAVES = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
_RESTORES = ToolAnnotations(
    read_only_hint=False, destructive_hint=True, idempotent_hint=True, open_world_hint=False
)

Action = Annotated[
    str, Field(min_length=1, description="The exact command, or what you will do in plain words.")
]
FilePath = Annotated[
    str, Field(min_length=1, description="A file or folder, absolute or relative to the workspace.")
]
Files = Annotated[
    list[str], Field(max_length=10_000, description="The files or folders that it will change or create.")
]
Root = Annotated[str, Field(description="The project's folder.")]
AllowWrites = Annotated[bool, Field(description="The user lets you edit files.")]
AllowShell = Annotated[bool, Field(description="The user lets you run commands.")]
ExtraRoots = Annotated[list[str], Field(max_length=5, description="Further project folders.")]
Most = Annotated[int, Field(ge=1, le=200)]


class _Server(MCPServer):
    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """Models often send null for what they leave out. A bad call's answer starts with `Error: `."""
        given = {key: value for key, value in arguments.items() if value is not None}
        try:
            return await super().call_tool(name, given, context)
        except ToolError as error:
            cause = error.__cause__
            if isinstance(cause, ValidationError):
                problems = (f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in cause.errors()[:5])
                message = "; ".join(problems)
            else:
                message = str(cause if isinstance(cause, GuardianError | OSError) else error)
            return CallToolResult(content=[TextContent(text=_encodable(f"Error: {message}"))], is_error=True)


def _encodable(text: str) -> str:
    """A file's name need not be valid text."""
    return text.encode(errors="replace").decode()


def _compact(result: Mapping[str, Any]) -> str:
    return _encodable(json.dumps(result, ensure_ascii=False, separators=(",", ":")))


def build_server(guardian: Guardian) -> MCPServer:
    server = _Server("agw-guardian", instructions=_INSTRUCTIONS, version=version("agw"), log_level="ERROR")

    def tool(annotations: ToolAnnotations) -> Callable[[Callable[..., str]], Callable[..., str]]:
        return server.tool(annotations=annotations, structured_output=False)

    @tool(_SAVES)
    def guardian_run_workflow(
        workspaceRoot: Annotated[Root, Field(min_length=1)],
        proposedAction: Action,
        files: Files = [],
        mode: Mode = "cheap",
        workflowId: Annotated[str, Field(description="An earlier workflow's, to resume it.")] = "",
        allowWrites: AllowWrites = False,
        allowShell: AllowShell = False,
        createCheckpoints: bool = True,
        maxFindings: Most | None = None,
        refreshInspector: bool = False,
    ) -> str:
        """Call before any change. Reviews the action, saves the files, and decides whether to go ahead."""
        return _compact(
            guardian.run_workflow(
                workspaceRoot,
                proposedAction,
                files,
                mode=mode,
                workflow_id=workflowId,
                allow_writes=allowWrites,
                allow_shell=allowShell,
                create_checkpoints=createCheckpoints,
                most=maxFindings,
                refresh=refreshInspector,
            )
        )

    @tool(_RESTORES)
    def guardian_restore_workflow(
        workflowId: Annotated[str, Field(description="A workflowId, a sessionId, or a restore's undoId.")],
    ) -> str:
        """Puts back the files that a workflow saved, and removes those that were new. It can be undone."""
        return _compact(guardian.restore_workflow(workflowId))

    @tool(_READS)
    def review_agent_action_plan(
        proposedAction: Action,
        workspaceRoot: Root = "",
        files: Files = [],
        allowWrites: AllowWrites = False,
        allowShell: AllowShell = False,
    ) -> str:
        """Says how risky an action is, why, and what would be safer. It saves and runs nothing."""
        return _compact(
            guardian.review(
                proposedAction, workspaceRoot, files, allow_writes=allowWrites, allow_shell=allowShell
            )
        )

    @tool(_SAVES)
    def safe_checkpoint(filePath: FilePath, sessionId: str = "") -> str:
        """Saves one file or folder as it is now, or that it does not exist yet."""
        return _compact(guardian.checkpoint(filePath, sessionId))

    @tool(_RESTORES)
    def restore_latest(filePath: FilePath) -> str:
        """Puts one file or folder back to its newest checkpoint. It can be undone."""
        return _compact(guardian.restore_latest(filePath))

    @tool(_SAVES)
    def prepare_safe_edit(
        proposedAction: Action,
        files: Annotated[Files, Field(min_length=1)],
        sessionId: str = "",
        allowWrites: AllowWrites = False,
        allowShell: AllowShell = False,
    ) -> str:
        """Reviews an edit and saves its files, without the inspection of a workflow."""
        return _compact(
            guardian.prepare_edit(
                proposedAction, files, sessionId, allow_writes=allowWrites, allow_shell=allowShell
            )
        )

    @tool(_READS)
    def inspect_agent_environment_components(
        extraRoots: ExtraRoots = [],
        maxFindings: Most = 50,
        includeInstructions: Annotated[bool, Field(description="Say how to fix each finding.")] = False,
        useCache: bool = True,
        cacheTtlMs: Annotated[int, Field(ge=0, le=300_000)] = 30_000,
    ) -> str:
        """Lists this machine's agents and their servers, skills, plugins, hooks and model providers."""
        max_age = cacheTtlMs / 1000 if useCache else 0
        return _compact(
            guardian.inspect(extraRoots, maxFindings, instructions=includeInstructions, max_age=max_age)
        )

    @tool(_READS)
    def score_agent_surface(extraRoots: ExtraRoots = [], maxFindings: Most = 50) -> str:
        """Scores this machine's agent set-up from 0 to 100, the safest."""
        return _compact(guardian.score(extraRoots, maxFindings))

    @tool(_READS)
    def triage_guardian_findings(extraRoots: ExtraRoots = [], maxFindings: Most = 50) -> str:
        """Sorts the inspection's findings into mustFix, review, informational and ignored."""
        return _compact(guardian.triage(extraRoots, maxFindings))

    return server
