import resource
import signal
from contextlib import contextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agw_actors.domain.access import ADMIN
from agw_actors.domain.errors import Unavailable
from agw_actors.domain.messages import Inbound
from agw_actors.store import journal
from agw_actors.store.database import Database, migrations
from agw_actors.store.messages import NEWEST, page_before
from agw_actors.store.receipts import Receipt
from agw_actors.store.table import LiveTable
from agw_actors.usecases.accept import accept_message
from agw_actors.usecases.views import overview
from tests.desk import Desk


def crash(desk):
    desk.writer._disconnect()
    desk.restart()


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path, on_disk=True)
    desk.add_agent("coder", is_master=True)
    desk.say("warm up")
    desk.answer("coder")
    desk.writer.open()
    yield desk
    desk.writer.close()


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["put", "put", "remove", "commit", "commit", "read", "crash"]),
            st.sampled_from("abc"),
            st.none() | st.integers(0, 3),
        ),
        min_size=10,
    )
)
def test_the_tables_end_up_with_just_what_was_committed(steps):
    database = Database.open(None)
    table, committed = LiveTable(database, "receipts", Receipt), set()
    database.begin()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(journal, "_MOST_ENTRIES", 3)
        for action, key, value in [*steps, ("crash", "", None)]:
            if action == "put":
                table.add(Receipt(key, value, 0.5))
            elif action == "remove":
                table.remove(key)
            elif action == "read":
                assert set(table.select("")) == set(table)
            elif action == "commit":
                database.commit()
                database.begin()
                committed = set(table)
            else:
                database.run("ROLLBACK")
                database.begin()
                database.journal.replay()
                table = LiveTable(database, "receipts", Receipt)
                assert set(table.select("")) == committed
                assert table.query("SELECT count(*) FROM receipts") == [(len(committed),)]


def test_a_turn_costs_two_rows_of_the_journal_and_survives_a_crash(desk):
    database = desk.writer.open()
    desk.say("hello")
    desk.answer("coder", "hi")
    assert database.run("SELECT (SELECT count(*) FROM journal), count(*) FROM messages") == [(2, 2)]
    crash(desk)
    assert [message.content for message in desk.transcript()][2:] == ["hello", "hi"]
    assert desk.sql("SELECT state FROM turns") == [("completed",), ("completed",)]


def test_the_journal_is_replayed_before_a_migration_changes_the_tables(desk):
    database = desk.writer.open()
    desk.say("hello")
    database.migrate([*migrations(), "ALTER TABLE messages RENAME content TO said"], None)
    assert database.run("SELECT said FROM messages ORDER BY id DESC LIMIT 1") == [("hello",)]


@pytest.mark.parametrize(
    "row",
    [Receipt("a", 2**63, 0), Receipt("a", "one", 0), Receipt("a", 1, None), Receipt("\ud800", 1, 0)],
)
def test_a_row_that_a_table_would_refuse_is_never_acknowledged(desk, row):
    desk.say("before")
    with pytest.raises(RuntimeError):
        desk.run(lambda tx: tx.store.receipts.add(row))
    crash(desk)
    assert desk.transcript()[-1].content == "before"


def test_a_ledger_of_the_first_format_opens_whole(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("agw_actors.store.database.migrations", lambda: migrations()[:1])
        old = Database.open(tmp_path / "ledger.duckdb")
    old.run("INSERT INTO receipts VALUES ('kept', 1, 0)")
    old.connection.close()
    assert list(LiveTable(Database.open(tmp_path / "ledger.duckdb"), "receipts", Receipt)) == [
        Receipt("kept", 1, 0)
    ]


@contextmanager
def full_disk(desk):
    """No file of this process can grow past the size that the ledger's log has now."""
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    size = desk.home.ledger.with_suffix(".duckdb.wal").stat().st_size
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_a_full_disk_refuses_writes_while_status_and_history_can_be_read(desk):
    desk.say("kept")
    with full_disk(desk):
        with pytest.raises(Unavailable):
            desk.say("refused")
        with pytest.raises(Unavailable):
            desk.run(lambda tx: tx.store.messages.purge("true"))
        with pytest.raises(Unavailable):
            desk.writer.open()
        assert desk.run(overview).agents[0].running == 1
        history = desk.writer.read(lambda database: page_before(database, "default", NEWEST, 9))
    assert history[-1].content == "kept"
    assert desk.transcript() == history


def test_a_lack_of_memory_passes(desk):
    database, text = desk.writer.open(), "again" * 190_000
    database.connection.execute("CHECKPOINT; SET memory_limit = '1MB'")
    inbound = Inbound(id="first try", where="default", sender=ADMIN, text=text)
    [refusal], _ = desk.writer.commit([lambda tx: accept_message(tx, inbound)])
    assert isinstance(refusal, Unavailable)
    database.run("SET memory_limit = '512MB'")
    desk.say(text)
    assert [message.content for message in desk.transcript()][2:] == [text]
