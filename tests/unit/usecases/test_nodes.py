"""Leases across nodes, agents with no node to run on, and where each actor may run."""

import pytest

from agw_actors.domain.errors import Invalid, Superseded
from agw_actors.domain.events import Missed
from agw_actors.domain.stream import End
from agw_actors.runtime.wishes import wishes_of
from agw_actors.usecases import team
from agw_actors.usecases.agent_reports import Result
from agw_actors.usecases.leases import check_lease, free_lease, take_lease_if_free, void_lease
from agw_actors.usecases.nodes import report_stranded
from agw_actors.usecases.views import overview, request_result
from tests.desk import Desk

GONE = {"agent:coder": "its node studio is not connected"}


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path, on_disk=True)
    desk.add_agent("coder", node="studio", is_master=True)
    return desk


def test_only_a_successor_on_the_same_node_gets_the_lease_at_once(desk):
    first = desk.run(take_lease_if_free, "channel:a", "one")
    second = desk.run(take_lease_if_free, "channel:a", "one")
    assert (second.epoch > first.epoch, desk.published(Missed)) == (True, [])
    desk.restart()
    assert desk.run(take_lease_if_free, "channel:a", "two") is None
    assert desk.events[-1] == ("channel:a", Missed())
    with pytest.raises(Superseded):
        desk.run(check_lease, second)
    desk.run(void_lease, "channel:a")
    desk.run(free_lease, "channel:a", "three")
    assert desk.run(take_lease_if_free, "channel:a", "two") is None  # A crash while waiting is no short cut.
    desk.run(free_lease, "channel:a", "one")
    assert desk.run(take_lease_if_free, "channel:a", "two").node == "two"


def test_turns_wait_for_a_node_for_as_long_as_for_a_backend(desk):
    requests = [desk.say("running"), desk.say("queued")]
    for seconds in (0, 599):
        desk.wait(seconds)
        desk.run(report_stranded, GONE)
    assert [turn.state for turn in desk.turns()] == ["running", "queued"]
    assert sum("its node studio is not connected" in notice for notice in desk.notices()) == 1
    desk.wait(1)
    desk.run(report_stranded, GONE)
    assert [desk.run(request_result, request).state for request in requests] == ["failed"] * 2


def test_a_turn_can_be_cancelled_while_its_node_is_gone(desk):
    request = desk.say("go")
    desk.say("/cancel coder")
    desk.run(report_stranded, GONE)
    assert desk.run(request_result, request).state == "cancelled"


def test_a_correction_waits_for_the_node_like_the_turn(desk):
    request = desk.say("go")
    desk.say("/steer coder and test it")
    desk.run(report_stranded, GONE)
    assert len(desk.start_actor("coder").stops) == 1
    desk.finish("coder", Result(End("cancelled")))
    assert "and test it" in desk.prompt("coder").text

    desk.say("/steer coder and document it")
    for seconds in (0, 600):
        desk.wait(seconds)
        desk.run(report_stranded, GONE)
    assert desk.run(request_result, request).state == "failed"


def test_an_agent_that_is_moved_starts_no_turn_on_its_old_node(desk):
    desk.run(team.change_agent, "coder", {"node": "Other"})
    desk.say("go")
    with pytest.raises(Superseded):
        desk.report("coder", "online")
    assert desk.working() == []
    with pytest.raises(Invalid, match="a node's name"):
        desk.run(team.change_agent, "coder", {"node": "my laptop"})


def test_what_may_need_the_heads_files_or_loopback_stays_there(desk):
    desk.add_agent("remote")
    desk.add_agent("local", endpoint="http://localhost:11434")
    desk.add_agent("named", endpoint="${LOCAL}")
    desk.add_agent("tools", "opencode")
    desk.add_agent("off", enabled=False)
    desk.add_channel("public")
    desk.add_channel("relayed", domain="http://[::1]:8080")
    assert wishes_of(desk.run(overview), {"LOCAL": "http://127.0.0.1:1"}) == {
        "agent:coder": "studio",
        "agent:remote": None,
        "agent:local": "head",
        "agent:named": "head",
        "agent:tools": "head",
        "channel:public": None,
        "channel:relayed": "head",
    }
