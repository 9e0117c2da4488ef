import pytest

from agw_actors.domain.attachments import safe_name
from agw_actors.domain.events import Assignment
from agw_actors.domain.messages import Attachment
from agw_actors.domain.stream import End
from agw_actors.usecases.agent_reports import Result
from tests.desk import GROUP, MEMBER

SHOT, REPORT = (
    Attachment("1" * 64, "shot.png", "image/png", 9),
    Attachment("2" * 64, "report.pdf", "application/pdf", 9),
)


def given(desk):
    return desk.published(Assignment)[-1].attachments


@pytest.mark.parametrize(
    ("seconds", "sender", "joined"), [(299, None, (SHOT,)), (301, None, ()), (1, MEMBER, ())]
)
def test_a_file_alone_wakes_nobody_and_joins_its_senders_next_message(desk, seconds, sender, joined):
    desk.say("", GROUP, files=(SHOT,))
    assert desk.turns() == []
    desk.wait(seconds)
    desk.say("@coder look", GROUP, sender)
    assert given(desk) == joined
    desk.say("@writer and now", GROUP, sender)
    assert given(desk) == ()


@pytest.mark.parametrize("messages", [["/createtask Fix\nFix this"], ["/createtask Fix", "Fix this"]])
def test_files_that_come_with_a_new_task_or_just_before_it_belong_to_its_goal(desk, messages):
    desk.say("", GROUP, files=(REPORT,))
    desk.say(messages[0], GROUP, files=(SHOT,))
    for text in messages[1:]:
        desk.say(text, GROUP)
    assert (desk.working(), given(desk)) == (["lead"], (SHOT, REPORT))
    desk.answer("lead", "- @coder fix it")
    assert given(desk) == (SHOT, REPORT)


def test_files_go_on_to_those_who_are_delegated_to(desk):
    desk.say("@coder look", files=(SHOT,))
    desk.finish("coder", Result(End("completed", "@writer over to you"), files=(REPORT,)))
    assert given(desk) == (REPORT, SHOT)


def test_a_card_gets_the_files_of_the_goal_and_of_what_it_depends_on(desk):
    desk.say("Fix this", desk.new_task(), files=(SHOT,))
    desk.answer("lead", "- @coder a\n- @writer b (after #1)")
    desk.finish("coder", Result(End("completed"), files=(REPORT,)))
    assert given(desk) == (REPORT, SHOT)


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("预算 v2.xlsx", "预算 v2.xlsx"),
        ("../../x", "x"),
        ("C:\\a\\b.txt", "b.txt"),
        ("..", "file"),
        ("a\nb\0", "a_b_"),
    ],
)
def test_names_stay_names(name, safe):
    assert safe_name(name) == safe


def test_a_long_name_keeps_its_ending():
    name = safe_name("字" * 500 + ".pdf")
    assert (name.endswith(".pdf"), len(name.encode()) <= 255) == (True, True)
