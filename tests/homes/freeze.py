"""Freezes a home of today's storage version: `python -m tests.homes.freeze`."""

import asyncio
import json
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from agw_actors.actors.agent.vault import Vault
from agw_actors.domain.changes import Snapshot
from agw_actors.domain.stream import File
from agw_actors.domain.team import Coverage
from agw_actors.domain.visitors import digest_of
from agw_actors.settings.config import ConfigFile
from agw_actors.settings.home import Home
from agw_actors.settings.passwords import settle_password
from agw_actors.settings.secrets import SecretsFile
from agw_actors.store.database import Database, migrations
from agw_actors.store.files import put_file
from agw_actors.usecases import agent_reports, tokens, web_actions
from agw_actors.usecases.changes import record_changes
from cli.api import open_api
from tests.desk import GROUP, MEMBER, OWNER, Desk
from tests.homes.frozen import API_KEY, ATTACHMENT, FOLDER, PASSWORD, TOKEN, WORKSPACE, move_snapshots
from tests.workspaces import fill

LONG_AGO = 1_767_258_000.0  # All that expires has done so, so the API's answers do not depend on the day.


def freeze(folder):
    home = Home(folder / "home")
    home.create()
    config = ConfigFile(home)
    config.change({"name": "Frozen 团队", "time_zone": "Asia/Shanghai", "limits": {"rounds": 4}})
    settle_password(config, PASSWORD)
    SecretsFile(home).gateway_keys()
    desk = Desk(home.path, on_disk=True, settings={"time_zone": "Asia/Shanghai"})
    desk.now = LONG_AGO
    for part in (_form_a_team, _talk, _change_a_file, _leave_work_open):
        part(desk)
    [(waiting,)] = desk.writer._database.run("SELECT count(*) FROM journal")
    assert waiting, "The journal should hold commits that the tables lack."
    desk.writer._disconnect()  # As in a crash.
    shutil.rmtree(home.run)
    (folder / "answers.json").write_text(json.dumps(_answers_of(home), indent=1, ensure_ascii=False))


def _form_a_team(desk):
    desk.add_agent("lead", is_master=True, description="Plans.", input_price=3, output_price=15)
    desk.add_agent("coder", api_key=API_KEY, aliases=["dev"], workspace=WORKSPACE, day_cost=5)
    desk.add_agent("写手", instructions="用中文回答。")
    desk.add_agent("retired", enabled=False)
    desk.add_channel(owners=[OWNER.id], allowed_chats=[GROUP.chat_id], domain="http://feishu.test")
    desk.run(tokens.create_token, "ci", digest_of(TOKEN), ("default",), is_admin=False)


def _talk(desk):
    attached = desk.read(put_file, File("预算.csv", "text/csv", ATTACHMENT))
    desk.say("/rules Keep answers short.")
    desk.say("@写手 请看这份预算 🧾", files=(attached,))
    desk.answer("写手", "预算是 12,000。", input_tokens=120, output_tokens=30, cost=0.02)
    desk.say("What is new?", GROUP, MEMBER)
    desk.answer("lead", "Nothing yet.", input_tokens=50, output_tokens=5)
    desk.say("/schedule weekdays 9:30 @写手 sum up yesterday", GROUP)
    desk.say("/quiet on", GROUP)
    desk.deliver()
    desk.run(web_actions.create_task, "task-dropped", "Dropped", "")
    desk.say("/deletetask Dropped")


def _change_a_file(desk):
    project = fill(desk.home.path.with_name("project"), {"notes.md": "before\n"})
    vault = Vault(desk.home, str(project))
    desk.report("coder", "online", coverage=Coverage("always", WORKSPACE))
    desk.say("@coder rewrite the notes", GROUP)

    async def work():
        before = await vault.take()
        desk.run(
            agent_reports.report_snapshot, desk.claim("coder"), Snapshot(WORKSPACE, before.id), may_write=True
        )
        desk.ask("coder", text="git reset --hard")
        desk.say("/approve", GROUP)
        fill(project, {"notes.md": "after\n"})
        desk.run(record_changes, desk.claim("coder").attempt_key, await vault.changes_since(before.id, str))

    asyncio.run(work())
    desk.answer("coder", "Rewritten.", input_tokens=900, output_tokens=40, cost=0.25)
    move_snapshots(desk.home, project, WORKSPACE)


def _leave_work_open(desk):
    desk.run(web_actions.create_task, "task-release", "Release", "Ship 2.0")
    desk.answer(
        "lead", "1. @写手 Draft the notes\n2. @coder Tag it (after #1)\n3. @写手 Announce it (after #2)"
    )
    desk.answer("写手", "Drafted.")
    desk.ask("coder", text="git push --tags", id="ask_2")
    desk.say("One more thing")


def _answers_of(home):
    """From a copy, since opening it replays the journal."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(home.path, Path(scratch, "home"))
        with open_api(copy) as api:
            rooms = [room["id"] for room in api("GET", "rooms")]
            [changed] = [
                each for room in rooms for each in api("GET", "tasks", room, "messages") if each["changes"]
            ]
            routes = [
                *("rooms", "tasks", "tokens", "schedules", "questions", "audit", "stats"),
                *(f"tasks/{room}/{part}" for room in rooms for part in ("messages", "rules")),
                *("tasks/task-release/board", f"turns/{changed['turn_id']}/changes"),
            ]
            answers = {route: api("GET", *route.split("/")) for route in routes}
            for kind in ("agents", "channels"):
                answers[kind] = [
                    {
                        name: value
                        for name, value in each.items()
                        if not name.startswith(("status", "pairing"))
                    }
                    for each in api("GET", kind)
                ]
        _check_for_paths(Home(copy), str(home.path.parent))
    return answers


def _check_for_paths(home, path):
    """DuckDB compresses text, so its tables are searched apart from the files' bytes."""
    database = Database.open(home.ledger)
    rows = [database.run(f"FROM {table}") for (table,) in database.run("SHOW TABLES")]
    database.connection.close()
    assert path not in repr(rows)


def _without_owner(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main():
    archive = FOLDER / f"storage-{len(migrations())}.tar.xz"
    if archive.exists():
        sys.exit(f"{archive.name} is frozen already.")
    with tempfile.TemporaryDirectory() as scratch:
        freeze(folder := Path(scratch).resolve())
        for file in filter(Path.is_file, folder.rglob("*")):
            assert not any(bytes(path) in file.read_bytes() for path in (folder, FOLDER.parents[1])), file
        with tarfile.open(archive, "w:xz") as packed:
            for each in sorted(folder.iterdir()):
                packed.add(each, each.name, filter=_without_owner)
    print(f"Wrote {archive.name}, of {archive.stat().st_size:,} bytes.")


if __name__ == "__main__":
    main()
