import pytest

from agw_actors.domain.access import ADMIN
from agw_actors.domain.errors import Conflict, NotFound
from agw_actors.domain.messages import Inbound, Message
from agw_actors.usecases.accept import accept_message


def saying(text, room="default"):
    return lambda tx: accept_message(tx, Inbound(id=text, where=room, sender=ADMIN, text=text))


def breaks_a_constraint(tx):
    tx.store.messages.add(Message(id=99, room_id=None, role="user", sender="", content="", created_at=0))


def crashes_half_way(tx):
    saying("half")(tx)
    raise KeyError("a bug")


def refuses_half_way(tx):
    saying("half")(tx)
    raise Conflict("no")


@pytest.mark.parametrize(
    ("bad", "error"),
    [
        (saying("lost", "nowhere"), NotFound),
        (breaks_a_constraint, RuntimeError),
        (crashes_half_way, RuntimeError),
        (refuses_half_way, Conflict),
    ],
)
def test_one_bad_call_fails_alone(desk, bad, error):
    results, events = desk.writer.commit([saying("@coder one"), bad, saying("@writer two")])
    assert [results[0], type(results[1]), results[2]] == [1, error, 2]
    assert [message.content for message in desk.transcript()] == ["@coder one", "@writer two"]
    assert [event for _, event in events if isinstance(event, Message)] == desk.transcript()
    assert desk.working() == ["coder", "writer"]


def test_a_repeat_within_one_group_is_recognised(desk):
    assert desk.writer.commit([saying("same"), saying("same")])[0] == [1, 1]
    assert len(desk.transcript()) == 1
