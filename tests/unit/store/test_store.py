import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agw_actors.domain.errors import Conflict
from agw_actors.domain.messages import Message
from agw_actors.store import messages
from agw_actors.store.database import Database, migrations
from agw_actors.store.receipts import Receipt, Receipts
from agw_actors.store.table import LiveTable


def test_an_older_ledger_is_backed_up_then_migrated_and_a_newer_one_is_refused(tmp_path):
    path = tmp_path / "it's.duckdb"
    database = Database.open(path)
    database.migrate([*migrations(), "UPDATE rooms SET name = 'migrated'"], path)
    assert database.run("SELECT name FROM rooms") == [("migrated",)]
    database.connection.close()
    [backup] = tmp_path.glob("*.backup")
    assert Database.open(backup).run("SELECT name FROM rooms") == [("default",)]
    with pytest.raises(Conflict, match="newer AGW"):
        Database.open(path)


def test_old_receipts_are_forgotten():
    database = Database.open(None)
    receipts = Receipts(database)
    receipts.add(Receipt("old", 1, 0))
    receipts.add(Receipt("recent", 2, 86_400))
    receipts.flush()
    receipts = Receipts(database)
    receipts.add(Receipt("new", 3, 7.5 * 86_400))
    assert [receipt.id for receipt in receipts.select("ORDER BY received_at")] == ["recent", "new"]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["put", "remove", "flush"]), st.sampled_from("abc"), st.none() | st.integers(0, 3)
        )
    )
)
def test_the_file_ends_up_like_the_memory(steps):
    table = LiveTable(Database.open(None), "receipts", Receipt)
    for action, key, value in steps:
        if action == "put":
            table.add(Receipt(key, value, 0.5))
        elif action == "remove":
            table.remove(key)
        else:
            table.flush()
    assert table.select("ORDER BY id") == sorted(table, key=lambda receipt: receipt.id)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.data())
def test_what_is_heard_does_not_depend_on_what_is_held_in_memory(data):
    database = Database.open(None)
    table, written = messages.Messages(database), []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(messages, "_TAIL_MESSAGES", 4)
        patch.setattr(messages, "_TAIL_BYTES_IN_ALL", 2_500)
        for number in range(1, 30):
            room, heard = data.draw(st.sampled_from("ab")), data.draw(st.integers(0, 4)) > 0
            fields = {"role": "user", "sender": "s", "content": "c", "created_at": 0.0}
            written.append(table.add(Message(id=number, room_id=room, heard=heard, **fields)))
            if data.draw(st.integers(0, 6)) == 6:
                table.flush()
                table = messages.Messages(database)
            after, up_to = sorted(data.draw(st.tuples(st.integers(0, number), st.integers(0, number + 9))))
            limit = data.draw(st.integers(1, 6))
            expected = [m for m in written if m.room_id == room and m.heard and after < m.id <= up_to]
            assert table.heard(room, after=after, up_to=up_to, limit=limit) == expected[-limit:]
