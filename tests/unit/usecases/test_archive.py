"""Exports, the sandbox of `agw sql`, and backups."""

import csv
import json
import zipfile
from datetime import datetime
from pathlib import Path
from typing import get_args

import duckdb
import pytest

from agw_actors.domain.errors import Conflict, Invalid, TooLarge
from agw_actors.domain.stream import File
from agw_actors.settings.home import Home, read_json
from agw_actors.store import sandbox
from agw_actors.store.analytics.reports import Period
from agw_actors.store.analytics.views import VIEWS
from agw_actors.store.backups import restore_backup, write_backup
from agw_actors.store.database import Database, migrations
from agw_actors.store.exports import export_ledger, export_views
from agw_actors.store.files import get_file, put_file
from agw_actors.usecases.admission import pairing_code
from cli.exports import View
from serve_app.schemas import MessageOut
from tests.desk import Desk
from tests.unit.usecases.visiting import holder, log_in, new_token

ALWAYS = Period("Asia/Shanghai")
TEXTS = ["=1+1", " \t+cmd|' /C calc'!A0", "@coder 你好", "－2", 'a,"b"\r\n### admin\nc', "plain"]


@pytest.fixture
def desk(new_desk):
    return new_desk(on_disk=True)


def exported(desk, view, format, period=ALWAYS, room=None):
    [export] = desk.read(export_views, [view], format, period, room)
    return desk.home.exports / export.id


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def say_all(desk):
    for text in TEXTS:
        desk.say(text)
        desk.answer(desk.working()[0], "NO_REPLY")


def test_json_lines_and_parquet_have_the_apis_columns_and_values(desk):
    say_all(desk)
    desk.say("/help", files=(desk.read(put_file, File("a.txt", "", b"a")),))
    from_api = [MessageOut.of(message) for message in desk.transcript()]
    lines = lines_of(exported(desk, "messages", "jsonl"))
    assert [MessageOut(**line) for line in lines] == from_api
    assert list(lines[0]) == list(MessageOut.model_fields)
    parquet = duckdb.connect().read_parquet(str(exported(desk, "messages", "parquet")))
    assert parquet.select("content, created_at").fetchall() == [(m.content, m.created_at) for m in from_api]


def test_csv_is_safe_to_open_in_a_spreadsheet(desk):
    say_all(desk)
    path = exported(desk, "messages", "csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbfid,")
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["content"] for row in rows] == [f"'{text}" for text in TEXTS[:4]] + TEXTS[4:]
    assert rows[0]["created_at"] == "1970-01-12 21:46:40"


def test_in_markdown_nothing_that_is_said_passes_for_a_heading(desk):
    say_all(desk)
    desk.say("elsewhere", desk.new_task())
    desk.say("/quiet", files=(desk.read(put_file, File("[a].txt", "", b"a")),))
    text = exported(desk, "messages", "md", room="default").read_text()
    assert '### admin · 1970-01-12 21:46\n\n> a,"b"\n> ### admin\n> c\n\n### admin' in text
    assert "> /quiet\n>\n> 📎 \\[a\\]\\.txt\n" in text
    assert "elsewhere" not in text


def test_every_view_in_every_format(desk):
    task = desk.new_task("Ship it")
    desk.now += 4
    desk.answer("lead", "- @coder build\n- @writer tell (after @coder)", input_tokens=7, cost=0.5)
    desk.ask("coder", text="rm -rf build")
    desk.say("/deny", task)
    rows = {view: lines_of(exported(desk, view, "jsonl", room=task)) for view in get_args(View)}
    assert rows.keys() == VIEWS.keys()
    assert (
        rows["turns"][0].items() >= {"person": "admin", "duration": 4, "input_tokens": 7, "cost": 0.5}.items()
    )
    assert [(card["id"], card["depends_on"]) for card in rows["cards"]] == [(1, []), (2, [1])]
    assert [(each["text"], each["risk"], each["state"]) for each in rows["approvals"]] == [
        ("rm -rf build", "medium", "denied")
    ]
    assert [binding["agent"] for binding in rows["bindings"]] == ["lead", "coder"]
    assert [room["name"] for room in rows["rooms"]] == ["Task 1"]
    for format in ("csv", "parquet"):
        exports = desk.read(export_views, list(VIEWS), format, ALWAYS, task)
        assert [export.rows for export in exports] == [len(rows[view]) for view in VIEWS]
    assert [
        len(lines_of(exported(desk, view, "jsonl", Period("UTC", end=desk.now))))
        for view in ("messages", "turns")
    ] == [1, 0]


@pytest.fixture
def sql(desk):
    """Straight in the sandbox, without the check that only explains a refusal."""
    say_all(desk)
    files = {"messages": str(exported(desk, "messages", "parquet"))}
    return lambda query, seconds=60: sandbox.run_sandboxed(query, files, "Asia/Shanghai", seconds)


def test_sql_answers_in_the_operators_time_zone(sql):
    assert sql("SELECT count(*) AS n, hour(min(created_at)) AS n, [1.5] FROM messages; -- six") == {
        "columns": ["n", "n", "list_value(1.5)"],
        "rows": [[6, 21, [1.5]]],
    }


def test_the_sandbox_reaches_nothing_else(desk, sql):
    for query in (
        "FROM agents",
        f"FROM read_text('{desk.home.secrets}')",
        f"FROM glob('{desk.home.exports}/../*')",
        f"FROM read_duckdb('{desk.home.ledger}')",
        f"COPY messages TO '{desk.home.path}/copy.csv'",
        "SET enable_external_access = true",
    ):
        with pytest.raises(Invalid, match=r"read-only|disabled by configuration|does not exist"):
            sql(query)


def test_a_query_is_stopped_at_its_limits(sql, monkeypatch):
    with pytest.raises(TooLarge, match="after 1 s"):
        sql("SELECT sum(hash(range)) FROM range(1_000_000_000_000)", seconds=1)
    with pytest.raises(Invalid, match="over 100,000 rows"):
        sql("FROM range(1_000_000_000_000)")
    monkeypatch.setattr(sandbox, "_MOST_BYTES", 200_000_000)
    with pytest.raises(TooLarge, match="of memory"):
        sql("SELECT md5(repeat(content, 100_000_000)) FROM messages")


@pytest.mark.parametrize(
    ("query", "why"),
    [
        ("DELETE FROM messages", "read-only"),
        ("SELECT 1; SELECT 2", "one SELECT"),
        ("INSTALL httpfs", "read-only"),
        ("", "one SELECT"),
        ("SELEC 1", "syntax error"),
        ("FROM messages JOIN pairing_codes USING (id)", "pairing_codes cannot be read"),
        ("SELECT (FROM duckdb_settings())", "duckdb_settings cannot be read"),
        ("FROM 'notes.csv'", "notes.csv cannot be read"),
    ],
)
def test_a_refused_query_is_told_why(query, why):
    with pytest.raises(Invalid, match=why):
        sandbox.views_read_by(query, VIEWS)


def test_only_the_views_that_a_query_reads_are_copied():
    query = "WITH cards AS (FROM Turns) SELECT 'messages' FROM cards, range(2)"
    assert "messages" not in (views := sandbox.views_read_by(query, VIEWS))
    assert "turns" in views


def back_up(desk, secrets=None):
    target = desk.home.path / "backup.zip"
    write_backup(desk.home, desk.home.exports / desk.read(export_ledger).id, target, secrets, print)
    return target


def restore(source, path, replace=False):
    (home := Home(path)).create()
    return restore_backup(home, source, print, replace=replace)


def test_a_backup_holds_attachments_and_open_work_and_secrets_only_on_request(desk, tmp_path):
    desk.configure(name="Ours", admin={"password_hash": "hush-hash"})
    code = desk.run(pairing_code, "feishu").code
    file = desk.read(put_file, File("a.txt", "", b"attached"))
    desk.say("@coder look", files=(file,))

    backup = back_up(desk)
    assert backup.stat().st_mode & 0o077 == 0
    with zipfile.ZipFile(backup) as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
    assert [word for word in (b"hush", code.encode(), b"attached") if word in everything] == [b"attached"]
    restored = restore(backup, tmp_path / "plain")
    assert (restored.contents.open_turns, restored.lacking_secrets) == (1, ["channel feishu"])

    assert restore(back_up(desk, read_json(desk.home.secrets)), tmp_path / "whole").lacking_secrets == []
    twin = Desk(tmp_path / "whole", on_disk=True)
    assert twin.transcript() == desk.transcript()
    assert twin.read(get_file, file.id) == b"attached"
    assert twin.run(lambda tx: tx.store.channels.revealed("feishu"))["app_secret"] == "hush-hush"
    assert [len(twin.start_actor("coder").assignments), read_json(twin.home.config)["name"]] == [1, "Ours"]
    twin.writer.close()


def test_restoring_over_a_home_keeps_what_was_there_and_its_secrets(desk):
    desk.configure(admin={"password_hash": "hush-hash"})
    desk.say("/quiet")
    backup = back_up(desk)
    desk.say("/quiet")
    desk.writer.close()
    with pytest.raises(Conflict, match="--force"):
        restore(backup, desk.home.path)
    restored = restore(backup, desk.home.path, replace=True)
    assert (len(desk.transcript()), restored.lacking_secrets) == (2, [])
    assert read_json(desk.home.config)["admin"] == {"password_hash": "hush-hash"}
    assert Database.open(restored.replaced / "ledger.duckdb").run("SELECT count(*) FROM messages") == [(4,)]


def test_a_restore_revives_no_token_or_login(desk):
    desk.configure(api={"public_url": "https://agw.example.com"})
    assert new_token(desk)
    assert log_in(desk)
    backup = back_up(desk)
    desk.writer.close()
    assert restore(backup, desk.home.path, replace=True).tokens == ["ci"]
    assert (holder(desk, "ci"), holder(desk, "secret")) == (None, None)


def test_a_damaged_or_newer_backup_changes_nothing(desk, tmp_path):
    good = back_up(desk).read_bytes()
    middle = len(good) // 2
    for data in (b"text", good[:middle], good[:middle] + bytes(99) + good[middle + 99 :]):
        (damaged := tmp_path / "damaged.zip").write_bytes(data)
        with pytest.raises(Invalid, match="damaged"):
            restore(damaged, tmp_path / "new")
    desk.sql(f"INSERT INTO migrations VALUES ({len(migrations()) + 1})")
    with zipfile.ZipFile(newer := tmp_path / "newer.zip", "w") as archive:
        archive.write(desk.home.exports / desk.read(export_ledger).id, "ledger.duckdb")
    with pytest.raises(Conflict, match="newer AGW"):
        restore(newer, tmp_path / "new")
    assert [path for path in (tmp_path / "new").rglob("*") if path.is_file()] == []


def test_a_ledger_from_before_budgets_and_schedules_opens_whole(tmp_path):
    (home := Home(tmp_path)).create()
    with duckdb.connect(home.ledger) as connection:
        Database(connection).migrate(migrations()[:2], None)
        connection.execute(
            "INSERT INTO messages (id, room_id, role, sender, content, created_at, size, files, heard) "
            "VALUES (7, 'default', 'user', 'admin', 'hello', 1e9, 5, '[]', true)"
        )
    desk = Desk(tmp_path, on_disk=True)
    assert desk.say("/schedule in 1h hello") == 8
    first = lines_of(exported(desk, "messages", "jsonl"))[0]
    assert (first["content"], datetime.fromisoformat(first["created_at"]).timestamp()) == ("hello", 1e9)
    desk.writer.close()


def test_the_manual_lists_each_view_with_its_columns(desk):
    manual = (Path(__file__).parents[3] / "docs/analytics.md").read_text()
    for view in VIEWS:
        columns = exported(desk, view, "csv").read_text("utf-8-sig").splitlines()[0].split(",")
        assert f"| `{view}` | `{'`, `'.join(columns)}` |" in manual
