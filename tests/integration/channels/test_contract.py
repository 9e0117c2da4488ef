"""What a team can count on from every channel, each against its platform's simulator."""

from typing import Any, NamedTuple

import pytest

from agw_actors.actors.channel import connection, drafting
from agw_actors.domain.reviews import Review
from agw_actors.domain.stream import Ask
from agw_actors.usecases import views
from agw_actors.usecases.questions import decision_on, raise_question
from tests.gateway import PIXEL, eventually
from tests.office import Office
from tests.simulators.feishu import FeishuSimulator
from tests.simulators.model import Reply, newest_message
from tests.simulators.telegram import Refusal, TelegramSimulator


class Platform(NamedTuple):
    start: Any
    owner: str
    member: str
    group: str
    over_rate_limit: Any
    click: Any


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
}


class Group:
    """One group, with the channel and the team behind it."""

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
        office.connect("chat", **simulator.settings, owners=[platform.owner])
        yield Group(office, simulator, platform)


def test_people_reach_agents_by_name_by_quote_and_by_default(group, model):
    group.say("@coder 你好 🎉")
    [answer] = group.answers()
    assert (answer.author, answer.text, bool(answer.reply_to)) == (
        "coder",
        "echo: [林岚] coder 你好 🎉",
        True,
    )
    group.say("go on", quote=answer.id)
    group.answers()
    group.say("anybody")
    group.answers()
    group.say("coder again", mention_bot=True)
    group.answers()
    group.say("/users")
    assert [each.author for each in group.answers()] == ["coder", "coder", "lead", "coder", None]
    assert group.office.run(views.list_rooms)[-1].name == "chat · Release team"


def test_a_stranger_is_refused_until_they_pair(group, model):
    group.say("@coder secret", group.platform.member)
    assert ([each.author for each in group.answers()], model.requests) == ([None], [])
    group.say(f"/pair {group.office.channel('chat').pairing.code}", group.platform.member)
    group.say("@coder hello", group.platform.member)
    assert group.answers()[-1].text == "echo: [周舟] coder hello"
    assert "secret" not in str(model.requests)


def test_a_long_answer_arrives_whole_through_a_rate_limit_and_notifies_nobody(group, model):
    lines = [f"Line {number} is for @_all and @everybody." for number in range(700)]
    model.script = lambda _: Reply("\n".join(lines))
    group.simulator.fail(group.platform.over_rate_limit)
    group.say("go")
    pieces = group.answers()
    assert "\n".join(piece.text for piece in pieces).replace("\u200b", "").splitlines() == lines
    assert (len(pieces) > 1, {piece.mentions for piece in pieces}) == (True, {frozenset()})


def test_a_streaming_answer_survives_a_crash_and_ends_as_one_message(group, model, monkeypatch):
    monkeypatch.setattr(drafting, "FIRST_PREVIEW_SECONDS", 0.05)
    group.say("[[say one two three four]] [[hold]]")
    assert group.shown(lambda seen: seen.buttons == ("Stop",)).text.strip() == "one"
    eventually(
        lambda: group.office.run(lambda tx: [each.shown_as for each in tx.store.drafts if each.shown_as])
    )
    group.restart_channel()
    model.release()
    assert [(each.text, each.buttons) for each in group.answers()] == [("one two three four", ())]


def test_what_is_written_while_it_is_away_is_answered_once_and_in_order(group, model):
    group.office.crash_channel("chat")
    written = [group.simulator.say(group.platform.group, group.platform.owner, f"m{n}") for n in range(3)]
    group.office.start_channel("chat")
    for message_id in written:
        group.office.acknowledged(message_id)
    group.simulator.close_connections()
    group.say("m3")
    assert [each.text[-2:] for each in group.answers()] == ["m0", "m1", "m2", "m3"]


def test_an_approval_is_given_by_a_button_of_somebody_who_may(group, model):
    office = group.office
    group.say("[[hold]]")
    model.wait_until_held()
    ask = Ask("1", "permission", "make clean")
    office.run(lambda tx: raise_question(tx, next(iter(tx.store.turns)), ask, Review("medium")))
    question = group.shown(lambda seen: "Approve" in seen.buttons)
    assert question.mentions == {group.platform.owner}
    assert group.click(question, group.platform.member, "Approve") != "Done."
    assert group.click(question, group.platform.owner, "Approve") == "Done."
    group.shown(
        lambda seen: "Approved by 林岚" in seen.text and "make clean" in seen.text and not seen.buttons
    )
    assert office.run(lambda tx: [decision_on(tx, each).granted for each in tx.store.questions]) == [True]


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


def test_a_tasks_board_is_one_message_that_stays_current(group, model):
    replies = iter(["@coder Write the notes.", "Written.", "All done."])
    model.script = lambda _: Reply(next(replies))
    group.say("/createtask notes\nRelease notes")
    group.shown(lambda seen: "All done." in seen.text)
    group.shown(lambda seen: "✅" in seen.text and "#1" in seen.text)
    assert (
        len([each for each in group.answers() if "#1" in each.text and "Write the notes" in each.text]) == 1
    )
