"""Each figure, on a small history whose answers are worked out here."""

import random
from datetime import datetime
from statistics import median, quantiles
from typing import NamedTuple
from zoneinfo import ZoneInfo

import pytest

from agw_actors.domain.access import ADMIN
from agw_actors.domain.errors import NotFound
from agw_actors.domain.messages import Person
from agw_actors.domain.rooms import room_id_of
from agw_actors.domain.stream import End, Usage
from agw_actors.store.analytics.reports import Period
from agw_actors.store.analytics.search import Search, find_messages
from agw_actors.store.analytics.stats import Selection, stats
from agw_actors.store.analytics.timelines import timelines_of
from agw_actors.store.analytics.traces import trace_of, turned_away
from agw_actors.store.messages import NEWEST
from agw_actors.usecases import tasks
from agw_actors.usecases.agent_reports import Result
from tests.desk import GROUP, MEMBER, OWNER, Chat, Desk

NEW_YORK = ZoneInfo("America/New_York")
ALWAYS = Period("America/New_York")


class Played(NamedTuple):
    agent: str
    person: str
    room: str
    day: str
    outcome: str
    queue_wait: float
    first_token: float | None
    duration: float
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """Sixty turns, over the days on which summer time begins. `writer` never reports a cost."""
    desk, dice, played = Desk(tmp_path_factory.mktemp("history")), random.Random(7), []
    desk.now = datetime(2030, 3, 8, 20, tzinfo=NEW_YORK).timestamp()
    for name in ("coder", "writer"):
        desk.add_agent(name)
    desk.add_channel(owners=[OWNER.id], allowed_chats=[GROUP.chat_id])
    places = [("default", ADMIN), (desk.new_task(), ADMIN), (GROUP, OWNER), (GROUP, MEMBER)]
    for _ in range(60):
        agent, (where, person) = dice.choice(["coder", "writer"]), dice.choice(places)
        wait, first, duration = dice.randint(0, 50), dice.choice([None, 1, 2, 4]), dice.randint(5, 90)
        read, written = dice.choice([(None, None), (dice.randint(1, 9_000), dice.randint(1, 900))])
        cost = dice.choice([None, dice.randint(1, 99) / 100]) if agent == "coder" else None
        outcome = dice.choice(["completed"] * 4 + ["failed", "cancelled"])

        desk.report(agent, "offline")
        desk.say(f"@{agent} work", where, person)
        desk.now += wait
        desk.report(agent, "online")
        first_at, desk.now = first and desk.now + first, desk.now + duration
        if outcome == "cancelled":
            desk.say("/cancelAll", where)
        usage = Usage(input_tokens=read, output_tokens=written, cost=cost)
        desk.finish(agent, Result(End(outcome, "text", "broken", usage), first_token_at=first_at))

        room = where if isinstance(where, str) else room_id_of(where)
        day = str(datetime.fromtimestamp(desk.now, NEW_YORK).date())
        played.append(
            Played(agent, person.id, room, day, outcome, wait, first, duration, read, written, cost)
        )
        desk.now += dice.randint(0, 9_000)
    desk.say("@coder still running")
    desk.say("@coder withdrawn before it started", GROUP)
    desk.say("/cancelAll", GROUP)
    yield desk, played
    desk.writer.close()


def worked_out(turns):
    def known(field):
        return [value for turn in turns if (value := getattr(turn, field)) is not None]

    def spread(field):
        values = known(field) * 2 if len(known(field)) == 1 else known(field)
        p95 = values and quantiles(values, n=20, method="inclusive")[-1]
        return pytest.approx({"p50": median(values), "p95": p95}, abs=1e-3) if values else None

    return {
        "turns": len(turns),
        "failures": known("outcome").count("failed"),
        "cancelled": known("outcome").count("cancelled"),
        **{field: spread(field) for field in ("queue_wait", "first_token", "duration")},
        **{
            field: pytest.approx(sum(known(field))) if known(field) else None
            for field in ("input_tokens", "output_tokens", "cost")
        },
        "turns_without_tokens": len(turns) - len(known("input_tokens")),
        "turns_without_cost": len(turns) - len(known("cost")),
    }


def figures(row):
    return row.model_dump(exclude={"key", "name"})


@pytest.mark.parametrize("by", ["agent", "person", "room", "task", "day"])
def test_every_figure_by_every_grouping(history, by):
    desk, played = history
    field = "room" if by == "task" else by
    played = [turn for turn in played if by != "task" or turn.room.startswith("task")]
    keys = {getattr(turn, field) for turn in played}
    report = desk.read(stats, by, Selection(ALWAYS), 100)
    assert figures(report.total) == worked_out(played)
    assert {row.key: figures(row) for row in report.rows} == {
        key: worked_out([turn for turn in played if getattr(turn, field) == key]) for key in keys
    }
    order = [row.key if by == "day" else -row.turns for row in report.rows]
    assert order == sorted(order)


def test_rows_have_the_names_that_people_know(history):
    desk, _ = history
    names = {
        by: {row.name for row in desk.read(stats, by, Selection(ALWAYS), 9).rows} for by in ("person", "room")
    }
    assert names == {"person": {"admin", "Olive", "Mo"}, "room": {"default", "Task 1", "feishu · oc_group"}}


def test_filters_narrow_the_figures_and_a_limit_leaves_the_total_whole(history):
    desk, played = history
    start, end = (datetime(2030, 3, day, tzinfo=NEW_YORK).timestamp() for day in (10, 11))
    chosen = Selection(Period(NEW_YORK.key, start, end), "coder", room_id_of(GROUP), MEMBER.id)
    wanted = [turn for turn in played if turn[:4] == ("coder", MEMBER.id, room_id_of(GROUP), "2030-03-10")]
    assert wanted
    assert figures(desk.read(stats, "day", chosen, 9).total) == worked_out(wanted)
    assert figures(desk.read(stats, "day", Selection(ALWAYS, "nobody"), 9).total) == worked_out([])
    report = desk.read(stats, "room", Selection(ALWAYS), 1)
    assert (len(report.rows), report.total.turns) == (1, 60)


def test_search_in_both_languages(desk):
    texts = ["请看一下销售报表", "The DEPLOY failed", "deploy the 报表 again", "100% (a.b) c_d", "ÉTÉ Привет"]
    ids = [desk.say(text, "default" if number % 2 else GROUP) for number, text in enumerate(texts)]
    gone = desk.new_task()
    desk.say("deploy in a deleted task", gone)
    desk.run(tasks.delete_task, gone)

    def found(text, limit=9, **filters):
        wanted = Search(period=ALWAYS, text=text, role="user", limit=limit, **filters)
        return [ids.index(message.id) for message, _ in desk.read(find_messages, wanted)]

    assert [found(text) for text in ("报表", "售报", "Deploy", "报表　DEPLOY")] == [[0, 2], [0], [1, 2], [2]]
    assert [found(text) for text in ("the deploy", '"the deploy"', "“the deploy”")] == [[1, 2], [1], [1]]
    assert [found(text) for text in ("%", "_", "(a.b)", "d.ploy", "' OR 1=1 --", '"')] == [[3]] * 3 + [[]] * 3
    assert found("été привет") == [4]
    assert (found("", room_id="default"), found("", sender="olive")) == ([1, 3], [0, 2, 4])
    assert (found("", 2), found("", 2, before=ids[3]), found("", 2, after=ids[0])) == ([3, 4], [1, 2], [1, 2])


def test_a_trace_follows_a_request_to_its_deliveries(desk):
    request_id = desk.say("what now?", GROUP)
    desk.answer("lead", "@coder your turn", cost=0.25)
    desk.deliver()
    desk.answer("coder", "@writer and yours")
    desk.deliver(failure="the bot has left the chat")
    desk.answer("writer")
    trace = desk.read(trace_of, desk.transcript(GROUP)[-1].id)
    assert (trace.request_id, trace.messages[0].routed) == (request_id, "master")
    answers = [message for message in trace.messages if message.role == "agent"]
    assert [(turn.agent, turn.cause_id, turn.cost) for turn in trace.turns] == [
        ("lead", request_id, 0.25),
        ("coder", answers[0].id, None),
        ("writer", answers[1].id, None),
    ]
    assert [[(each.channel, each.state, each.cause) for each in answer.deliveries] for answer in answers] == [
        [("feishu", "delivered", None)],
        [("feishu", "failed", "the bot has left the chat")],
        [("feishu", "waiting", None)],
    ]
    with pytest.raises(NotFound):
        desk.read(trace_of, 999)


def test_a_trace_says_how_a_message_was_routed_or_why_it_was_not(desk):
    def fate(text, **fields):
        request = desk.read(trace_of, desk.say(text, GROUP, **fields)).messages[0]
        return request.routed, request.ignored

    assert fate("@coder hi") == ("mention", None)
    desk.answer("coder")
    desk.deliver()
    [(answer,)] = desk.sql("SELECT id[8:] FROM sent")
    assert fate("more", quoted_id=answer) == ("quote", None)
    assert fate("@Ann hi", mentioned_people=("Ann",)) == (None, "for_people")
    assert fate("/quiet on") == ("command", None)
    assert fate("just talk") == (None, "quiet")
    desk.say("@coder let me in", Chat("feishu", "oc_else"), Person("ou_x", "X"), id="om_stranger")
    [refusal] = desk.read(turned_away, 9)
    assert (refusal.id, refusal.chat_id, refusal.reason) == ("om_stranger", "oc_else", "stranger")
    for later in ("om_second", "om_third"):
        desk.say("@coder please", Chat("feishu", "oc_else"), Person("ou_x", "X"), id=later)
    assert [each.id for each in desk.read(turned_away, 2)] == ["om_second", "om_third"]
    assert desk.read(turned_away, 2, "om_second") == [refusal]


def test_the_critical_path_runs_through_what_each_turn_waited_for(desk):
    """
    lead    plan 0-10                             review 75-80
    coder             #1 10-30   #3 30-60
    writer            #2 10-50            #4 60-75 (after #2 and #3)
    """
    task = desk.new_task("Ship it")
    plan = "- @coder build\n- @writer draft\n- @coder test\n- @writer publish (after #2, #3)"
    for seconds, agent, text in [
        *[(10, "lead", plan), (20, "coder", "built"), (20, "writer", "drafted")],
        *[(10, "coder", "tested"), (15, "writer", "published"), (5, "lead", "Done.")],
    ]:
        desk.now += seconds
        desk.answer(agent, text)
    desk.say("@writer thanks", task)
    job, thanks = desk.read(timelines_of, task, desk.now + 3, before=NEWEST, limit=9)
    spans = {span.turn_id: span for span in job.spans}
    assert [spans[turn].card or spans[turn].purpose for turn in job.critical_path] == [
        "talk",
        1,
        3,
        4,
        "review",
    ]
    assert [span.brief for span in job.spans if not span.critical] == ["@writer draft"]
    assert (job.excerpt, job.seconds) == ("Ship it", 80)
    assert (thanks.seconds, thanks.spans[0].state) == (3, "running")
    assert desk.read(timelines_of, task, desk.now + 3, before=NEWEST, limit=1) == [thanks]
