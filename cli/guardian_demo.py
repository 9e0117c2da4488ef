"""`agw guardian demo`: it plays an agent, and calls the real MCP tools."""

import asyncio
import json
import tempfile
from pathlib import Path
from typing import Any

from mcp import Client
from mcp.types import TextContent

from agw_actors.guardian.errors import GuardianError
from agw_actors.guardian.places import Places
from agw_actors.guardian.server import build_server
from agw_actors.guardian.tools import Guardian

_FILES = {"app.py": b"print('hello')\n", "logo.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256))}
_COMMANDS = ("pytest -q", "git commit -m 'Stop calling rm -rf'", "npm publish", "git reset --hard")


def run_demo() -> None:
    with tempfile.TemporaryDirectory(prefix="agw-guardian-demo-") as folder:
        project = Path(folder).resolve() / "project"
        project.mkdir()
        for name, content in _FILES.items():
            (project / name).write_bytes(content)
        asyncio.run(_play(project))
        if _files(project) != _FILES:
            raise GuardianError("The restored files differ from the saved ones.")
    print("\nEvery byte is back. `agw guardian install HOST` gives these tools to your own agent.")


async def _play(project: Path) -> None:
    places = Places(home=project.parent, project=project, disk=project.parent)
    async with Client(build_server(Guardian(places))) as client:

        async def call(tool: str, **arguments: Any) -> Any:
            answer = await client.call_tool(tool, arguments)
            text = "".join(block.text for block in answer.content if isinstance(block, TextContent))
            if answer.is_error:
                raise GuardianError(text)
            return json.loads(text)

        scope = {"workspaceRoot": str(project), "allowShell": True, "allowWrites": True}
        print("1. An agent asks before it runs a command. Guardian runs none of them.")
        for command in _COMMANDS:
            run = await call("guardian_run_workflow", proposedAction=command, **scope)
            print(f"   $ {command}\n     {run['status']}: {run['review']['reasons'][0]}")

        print("\n2. It names the files that it will change, and Guardian saves them.")
        action = "Add a greeting to app.py, resize the logo and write some notes"
        run = await call("guardian_run_workflow", proposedAction=action, files=[*_FILES, "notes.md"], **scope)
        print(f"   {run['status']}, with {run['decision']['checkpointCount']} checkpoints")
        _show(project)

        print("\n3. The edit goes wrong.")
        (project / "app.py").write_bytes(b"")
        (project / "logo.png").unlink()
        (project / "notes.md").write_bytes(b"All done!\n")
        _show(project)

        print("\n4. One call takes it back.")
        for result in (await call("guardian_restore_workflow", workflowId=run["workflowId"]))[
            "restoreResults"
        ]:
            print(f"   {result['filePath']}: {result['message']}")
        _show(project)


def _files(project: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(project.iterdir()) if path.is_file()}


def _show(project: Path) -> None:
    print("   On disk: " + ", ".join(f"{name} ({len(data)} bytes)" for name, data in _files(project).items()))
