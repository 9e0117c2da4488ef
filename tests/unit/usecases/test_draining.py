from agw_actors.usecases.clock import seconds_until_due
from agw_actors.usecases.draining import ANSWER_SECONDS, LAPSE_SECONDS, drain, end_drain
from agw_actors.usecases.views import activity
from tests.desk import GROUP


def waited_for(desk):
    return [(turn.agent, turn.waits_for_person) for turn in desk.run(drain).turns]


def test_running_turns_finish_and_what_came_meanwhile_is_answered_after_the_restart(new_desk):
    desk = new_desk(on_disk=True)
    task = desk.new_task("Ship it")
    desk.answer("lead", "1. @coder build\n2. @writer describe (after #1)")
    assert waited_for(desk) == [("coder", False)]
    assert "about to restart" in desk.replies("@lead are you there", GROUP)[0]
    desk.answer("coder")
    left = desk.run(drain)
    assert (left.turns, left.queued, desk.states(task)) == ([], 2, ["completed", "ready"])
    desk.restart()
    for name in ("lead", "writer"):
        desk.start_actor(name)
    assert sorted(desk.working()) == ["lead", "writer"]


def test_neither_a_person_nor_an_offline_agent_holds_it_up(desk):
    desk.say("@coder @writer go")
    desk.ask("coder")
    desk.report("writer", "offline")
    assert waited_for(desk) == [("coder", True)]
    desk.now += ANSWER_SECONDS
    assert waited_for(desk) == [("coder", False)]
    desk.answer("coder")
    assert waited_for(desk) == []
    desk.say("/approve")
    assert "about to restart" in desk.notices()[-1]
    desk.run(end_drain)
    assert "has approved exactly that" in desk.prompt("coder").text


def test_a_drain_that_is_not_renewed_lapses(desk):
    desk.run(drain)
    desk.say("@coder one")
    desk.say("@coder two")
    assert [turn.position for turn in desk.run(activity).turns] == [1, 2]
    assert desk.run(seconds_until_due) == LAPSE_SECONDS
    desk.wait(LAPSE_SECONDS - 1)
    assert desk.working() == []
    desk.wait(1)
    assert desk.working() == ["coder"]
