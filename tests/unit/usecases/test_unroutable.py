import pytest

from agw_actors.domain.errors import Unavailable
from agw_actors.domain.messages import Inbound
from agw_actors.usecases import accept, routing
from tests.desk import GROUP, OWNER


@pytest.mark.parametrize(("error", "is_given_up"), [(KeyError, True), (OSError, False)])
def test_a_message_that_cannot_be_routed_holds_no_other_up(desk, monkeypatch, error, is_given_up):
    for text in ("@coder poison", "@writer hello"):
        desk.run(
            accept.accept_message, Inbound(id=text, where=GROUP, sender=OWNER, text=text), route_later=True
        )
    take_talk = routing.take_talk

    def failing(tx, inbound, *rest):
        if "poison" in inbound.text:
            raise error
        return take_talk(tx, inbound, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(routing, "take_talk", failing)
        [refusal], _ = desk.writer.commit([lambda tx: accept.route_waiting(tx, "feishu")])
    assert isinstance(refusal, Unavailable)  # So the channel tries again.
    desk.run(accept.route_waiting, "feishu")
    assert desk.working() == ["coder"] * (not is_given_up) + ["writer"]
    assert desk.transcript(GROUP)[0].content == "@coder poison"
    assert any("A fault in AGW" in notice for notice in desk.notices(GROUP)) == is_given_up
