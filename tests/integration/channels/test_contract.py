"""What a team can count on from every channel, each against its platform's simulator."""

import asyncio
import re
from typing import Any, NamedTuple

import pytest

from agw_actors.actors.channel import connection, drafting
from agw_actors.actors.channel.line import Line
from agw_actors.actors.channel.voice_notes import VoiceNotes
from agw_actors.channels.registry import channel_type
from agw_actors.domain.events import TeamChanged
from agw_actors.domain.reviews import Review
from agw_actors.domain.stream import Ask
from agw_actors.domain.team import validated
from agw_actors.usecases import views
from agw_actors.usecases.channel_reports import resume_channel
from agw_actors.usecases.leases import take_lease
from agw_actors.usecases.questions import decision_on, raise_question
from tests.gateway import PIXEL, eventually
from tests.office import Office
from tests.simulators.feishu import FeishuSimulator
from tests.simulators.model import Reply, newest_message
from tests.simulators.telegram import Refusal, TelegramSimulator
from tests.simulators.wecom import WecomSimulator
from tests.simulators.weixin import WeixinSimulator


class Platform(NamedTuple):
    start: Any
    owner: str
    member: str
    group: str
    passing_fault: Any
    click: Any = None
    lacks: tuple[str, ...] = ()


PLATFORMS = {
    "feishu": Platform(
        lambda: FeishuSimulator(redelivery_gaps=(0.05,) * 40),
        "ou_owner",
        "ou_member",
        "oc_group",
        230020,
        lambda simulator, _group, *click: simulator.click(*click),
    ),
    "telegram": Platform(
        lambda: TelegramSimulator(group_posts_a_minute=1_200),
        "11",
        "12",
        "-100",
        Refusal(429, "Too Many Requests: retry after 1", retry_after=1),
        TelegramSimulator.click,
    ),
    "wecom": Platform(
        lambda: WecomSimulator(posts_an_hour=100_000),
        "linlan",
        "zhouzhou",
        "wr_group",
        846607,
        WecomSimulator.click,
        lacks=("names", "quoted ids", "edits", "a backlog"),
    ),
    "weixin": Platform(
        WeixinSimulator,
        "linlan@im.wechat",
        "zhouzhou@im.wechat",
        "linlan@im.wechat",
        "html",
        lacks=("names", "groups", "edits", "buttons"),
    ),
}


def needing(ability):
    able = [name for name, platform in PLATFORMS.items() if ability not in platform.lacks]
    return pytest.mark.parametrize("group", able, indirect=True)


class Group:
    """One group, or failing that a direct chat, with the channel and the team behind it."""

    def __init__(self, office, simulator, platform):
        self.office, self.simulator, self.platform = office, simulator, platform

    def say(self, text, sender=None, **how):
        return self.office.say(text, sender or self.platform.owner, self.platform.group, **how)

    def answers(self):
        return self.office.answers(self.platform.group)

    def shown(self, check):
        return self.office.shown(check, self.platform.group)

    def click(self, message, sender, label):
        return self.platform.click(self.simulator, self.platform.group, message.id, sender, label)

    def restart_channel(self):
        self.office.crash_channel("chat")
        self.office.start_channel("chat")


@pytest.fixture(params=PLATFORMS)
def group(request, tmp_path, model, monkeypatch):
    monkeypatch.setattr(connection, "VITALS_SECONDS", 0.1)
    monkeypatch.setattr(drafting, "FIRST_PREVIEW_SECONDS", 60)
    monkeypatch.setattr(drafting, "SILENT_SECONDS", 60)
    platform = PLATFORMS[request.param]
    with platform.start() as simulator, Office(tmp_path / "home", simulator) as office:
        simulator.names |= {platform.owner: "林岚", platform.member: "周舟", platform.group: "Release team"}
        office.add_agent("lead", type="openai", endpoint=model.url, is_master=True)
        office.add_agent("coder", type="openai", endpoint=model.url)
        simulator.is_stored = office.has_received
        office.connect("chat", **simulator.settings, owners=[platform.owner])
        yield Group(office, simulator, platform)


def test_people_reach_agents_by_name_and_by_default_and_give_commands(group):
    for text in ("@coder 你好 🎉", "anybody", "/users"):
        group.say(text)
        answers = group.answers()
    assert [each.author for each in answers] == ["coder", "lead", None]
    assert (answers[0].text.endswith("] coder 你好 🎉"), "lead" in answers[2].text) == (True, True)


@needing("quoted ids")
def test_a_quoted_answer_names_its_agent(group):
    group.say("@coder hello")
    group.say("go on", quote=group.answers()[0].id)
    assert [each.author for each in group.answers()] == ["coder", "coder"]


@needing("groups")
def test_a_name_after_the_bots_needs_no_at_sign(group):
    group.say("coder hello", mention_bot=True)
    assert [each.author for each in group.answers()] == ["coder"]


@needing("names")
def test_people_and_groups_go_by_their_names(group):
    group.say("hello")
    assert group.answers()[0].text == "echo: [林岚] hello"
    assert group.office.run(views.list_rooms)[-1].name == "chat · Release team"


def test_a_stranger_is_refused_until_they_pair(group, model):
    office, stranger = group.office, group.platform.member
    chat = stranger if "groups" in group.platform.lacks else group.platform.group
    office.say("@coder secret", stranger, chat)
    assert ([each.author for each in office.answers(chat)], model.requests) == ([None], [])
    office.say(f"/pair {office.channel('chat').pairing.code}", stranger, chat)
    office.say("@coder hello", stranger, chat)
    assert office.answers(chat)[-1].author == "coder"
    assert "secret" not in str(model.requests)


def test_a_long_answer_arrives_whole_through_a_refusal_and_notifies_nobody(group, model):
    lines = [f"Line {number} is for @_all, <@boss> and @everybody." for number in range(500)]
    model.script = lambda _: Reply("\n".join(lines))
    group.simulator.fail(group.platform.passing_fault)
    group.say("go")
    pieces = group.answers()
    assert "\n".join(piece.text for piece in pieces).replace("\u200b", "").splitlines() == lines
    assert (len(pieces) > 1, {piece.mentions for piece in pieces}) == (True, {frozenset()})


def test_an_answer_under_way_survives_a_crash_and_shows_once(group, model, monkeypatch):
    monkeypatch.setattr(drafting, "FIRST_PREVIEW_SECONDS", 0.05)
    group.say("[[say one two three four]] [[hold]]")
    model.wait_until_held()
    if "groups" not in group.platform.lacks:
        group.shown(lambda seen: seen.text.strip() == "one")
        eventually(lambda: group.office.run(lambda tx: any(each.shown_as for each in tx.store.drafts)))
    group.restart_channel()
    model.release()
    answers = [each for each in group.answers() if each.text != "(see below)"]
    assert [(each.text, each.buttons) for each in answers] == [("one two three four", ())]


@needing("a backlog")
def test_what_is_written_while_it_is_away_is_answered_once_and_in_order(group):
    group.office.crash_channel("chat")
    written = [group.simulator.say(group.platform.group, group.platform.owner, f"m{n}") for n in range(3)]
    group.office.start_channel("chat")
    for message_id in written:
        group.office.acknowledged(message_id)
    assert [each.text[-2:] for each in group.answers()] == ["m0", "m1", "m2"]


def test_it_reconnects_and_sends_what_it_owes(group, model):
    group.say("[[say Done.]] [[hold]]")
    model.wait_until_held()
    group.simulator.close_connections()
    model.release()
    assert [each.text for each in group.answers()] == ["Done."]
    eventually(group.simulator.open_connections)
    group.say("[[say Again.]]")
    assert group.answers()[-1].text == "Again."


def test_a_connection_can_be_closed_at_any_moment_of_opening(group):
    office = group.office
    office.crash_channel("chat")
    lease = office.run(take_lease, "channel:chat")
    work = office.run(resume_channel, lease)
    adapter = channel_type(work.settings["type"])
    settings = validated(adapter.settings_type, work.settings)

    async def quiet_for(steps):
        for _ in range(steps):
            await asyncio.sleep(0)
            yield TeamChanged()

    async def closes_after(steps):
        line = Line(settings, adapter(settings), office.client, lease)
        opening = connection.Connection(line, VoiceNotes(office.client, None), print)
        done, _ = await asyncio.wait([asyncio.create_task(opening.serve(work, quiet_for(steps)))], timeout=10)
        return bool(done)

    assert all(office.wait(closes_after(steps)) for steps in range(50))
    eventually(lambda: not group.simulator.open_connections())


def ask_for_approval(group, model):
    group.say("[[hold]]")
    model.wait_until_held()
    ask = Ask("1", "permission", "make clean")
    group.office.run(lambda tx: raise_question(tx, next(iter(tx.store.turns)), ask, Review("medium")))
    return group.shown(lambda seen: "make clean" in seen.text)


def decisions(group):
    return group.office.run(lambda tx: [decision_on(tx, each).granted for each in tx.store.questions])


def test_an_approval_is_given_by_the_command_that_it_names(group, model):
    group.say(re.search(r"/approve \d+", ask_for_approval(group, model).text)[0])
    assert decisions(group) == [True]


@needing("buttons")
def test_an_approval_is_given_by_a_button_of_somebody_who_may(group, model):
    ask_for_approval(group, model)
    question = group.shown(lambda seen: "Approve" in seen.buttons)
    notified = question.mentions
    assert group.click(question, group.platform.member, "Approve") != "Done."
    assert group.click(question, group.platform.owner, "Approve") == "Done."
    assert decisions(group) == [True]
    if "edits" not in group.platform.lacks:
        assert notified == {group.platform.owner}
        group.shown(
            lambda seen: "Approved by 林岚" in seen.text and "make clean" in seen.text and not seen.buttons
        )


def test_an_image_reaches_the_agent_with_its_caption(group, model):
    platform = group.platform
    group.office.acknowledged(
        group.simulator.share(platform.group, platform.owner, PIXEL, text="@coder look")
    )
    assert group.shown(lambda seen: seen.author == "coder")
    assert ("look" in newest_message(model.requests[0]), "data:image/" in str(model.requests[0])) == (
        True,
        True,
    )


def test_a_task_runs_and_its_board_is_one_current_message_or_else_on_request(group, model):
    replies = iter(["@coder Write the notes.", "Written.", "All done."])
    model.script = lambda _: Reply(next(replies))
    group.say("/createtask notes\nRelease notes")
    group.shown(lambda seen: "All done." in seen.text)
    if "edits" in group.platform.lacks:
        group.say("/board")
    [board] = [each for each in group.answers() if "#1" in each.text and "Write the notes" in each.text]
    assert "✅" in board.text
