import pytest

from agw_actors.domain.budgets import read_amount
from agw_actors.domain.errors import Invalid
from agw_actors.domain.events import RequestEnded
from agw_actors.domain.stream import End, Usage
from agw_actors.store.database import Database
from agw_actors.usecases import caps, team
from agw_actors.usecases.agent_reports import Result
from agw_actors.usecases.usage import report_usage
from agw_actors.usecases.views import request_result
from tests.desk import GROUP, MEMBER, OWNER


@pytest.fixture
def desk(new_desk):
    return new_desk(on_disk=True)


def spend(desk, agent="coder", where="default", **usage):
    desk.say(f"@{agent} work", where)
    desk.answer(agent, **usage)


def spent(desk):
    return {view.budget.account.scope: view.budget.spent for view in desk.run(caps.list_budgets)}


def test_a_warning_comes_once_at_four_fifths(desk):
    desk.configure(budgets={"day_tokens": 1_000})
    spend(desk, input_tokens=700, output_tokens=99)
    assert desk.notices() == []
    spend(desk, output_tokens=1)
    spend(desk, input_tokens=100)
    assert desk.notices() == [
        "Today, the team has used 800 of 1,000 tokens (80%). At the cap, further work pauses."
    ]


def test_at_the_cap_work_pauses_until_an_owner_raises_it(desk):
    desk.configure(budgets={"day_cost": 1})
    for _ in range(10):
        spend(desk, cost=0.1)
    request_id = desk.say("@coder one more", GROUP, MEMBER)
    assert desk.working() == []
    [notice] = desk.notices(GROUP)
    assert notice.startswith("Today, the team has used $1.00 of $1.00 (100%), so the work is paused")
    assert desk.outbox()[-1].post.mentions == MEMBER
    assert desk.run(request_result, request_id).state == "paused"
    assert desk.published(RequestEnded)[-1].request_id == request_id

    assert desk.replies("/budget raise", GROUP, MEMBER) == ["Only an owner can do that."]
    assert desk.replies("/budget raise $0.50", GROUP, OWNER) == ["The new cap must be above $1.00."]
    desk.restart()
    desk.start_actor("coder")
    assert desk.working() == []
    assert "$1.00 of $5.00" in desk.replies("/budget raise $5", GROUP, OWNER)[0]
    assert desk.prompt("coder").text.endswith("one more")
    desk.answer("coder")
    assert desk.run(request_result, request_id).state == "completed"


def test_a_day_begins_at_the_operators_midnight_and_a_raise_ends_with_it(desk):
    desk.configure(time_zone="Asia/Shanghai", budgets={"day_tokens": 100})
    desk.now = 20 * 86_400 + 15 * 3_600  # 23:00 there.
    spend(desk, input_tokens=100)
    desk.say("/budget raise day 150")
    spend(desk, input_tokens=50)
    desk.say("@coder late")
    desk.wait(3_599)
    assert desk.working() == []
    desk.wait(1)
    assert desk.working() == ["coder"]
    assert desk.replies("/budget") == ["- Today, the team has used 0 of 100 tokens (0%)"]


def test_an_agents_cap_holds_nobody_else(desk):
    desk.run(team.change_agent, "coder", {"day_tokens": 10})
    spend(desk, input_tokens=10)
    desk.say("@coder @writer again")
    assert desk.working() == ["writer"]
    desk.run(team.change_agent, "coder", {"day_tokens": 0})
    assert sorted(desk.working()) == ["coder", "writer"]


def test_a_spent_request_holds_its_delegations_and_lets_other_requests_pass(desk):
    desk.configure(budgets={"request_tokens": 100})
    desk.say("@coder start")
    desk.answer("coder", "@writer go on", input_tokens=100)
    assert desk.working() == []
    assert len(desk.notices()) == 1
    assert desk.replies("@writer something else") == []
    desk.answer("writer")
    [held] = desk.run(caps.list_budgets)
    for _ in range(2):
        desk.run(caps.raise_from_web, "one click", held.budget.id, None)
    assert [view.budget.cap for view in desk.run(caps.list_budgets)] == [200]
    assert desk.prompt("writer").text.endswith("@writer go on")


def test_a_task_pauses_at_its_cap_and_goes_on_to_its_end(desk):
    desk.configure(budgets={"task_cost": 2})
    task = desk.new_task("Ship it")
    desk.answer("lead", "- @coder build\n- @writer describe (after @coder)", cost=1)
    desk.answer("coder", cost=1.5)
    assert (desk.status(task), desk.states(task), desk.working()) == ("paused", ["completed", "ready"], [])
    assert "`/budget raise`" in desk.replies("/resumetask", task)[0]
    spend(desk, "writer", cost=100)  # Other rooms have no part in it.
    desk.say("/预算 提高", task)
    assert (desk.status(task), desk.working()) == ("running", ["writer"])
    desk.answer("writer", cost=0.1)
    desk.answer("lead", "All done.")
    assert desk.status(task) == "done"


def test_held_work_can_be_cancelled_and_does_not_fail_with_its_backend(desk):
    desk.configure(budgets={"day_tokens": 1})
    spend(desk, input_tokens=1)
    desk.say("@coder wait")
    for _ in range(2):
        desk.report("coder", "offline", "refused")
        desk.wait(700)
    assert len(desk.turns("queued")) == 1
    desk.say("/cancelAll")
    desk.configure(budgets={"day_tokens": 0})
    assert desk.turns() == []


def test_the_sums_count_retries_late_reports_and_what_came_before_the_cap(desk):
    task = desk.new_task("Ship it")
    desk.answer("lead", "- @coder build", input_tokens=1)
    desk.configure(budgets={"request_tokens": 10_000, "task_tokens": 10_000, "day_tokens": 10_000})
    desk.finish("coder", Result(End("failed", error="busy", usage=Usage(input_tokens=20))))
    desk.wait(5)
    desk.answer("coder", input_tokens=300)
    spend(desk, "writer")
    [(late,)] = desk.sql("SELECT id FROM turns WHERE agent = 'writer'")
    for _ in range(2):
        desk.run(report_usage, late, Usage(input_tokens=4_000))
    assert spent(desk) == {"day": 4_321, "task": 321, "request": 321}
    desk.restart()
    assert spent(desk) == {"day": 4_321, "task": 321, "request": 321}
    assert desk.status(task) == "running"


def test_checking_budgets_runs_no_query(desk, monkeypatch):
    desk.configure(budgets={"request_tokens": 100, "task_tokens": 100, "day_cost": 5})
    spend(desk, input_tokens=1)
    statements, run = [], Database.run
    monkeypatch.setattr(
        Database, "run", lambda self, sql, *rest: statements.append(sql) or run(self, sql, *rest)
    )
    spend(desk, input_tokens=1)
    desk.sql("FROM turns")  # So a query would be seen.
    assert [sql for sql in statements if "FROM turns" in sql] == ["FROM turns"]


def test_a_cap_on_cost_says_once_which_agent_it_cannot_count(desk):
    spend(desk, input_tokens=1)
    desk.configure(budgets={"day_cost": 5})
    for _ in range(2):
        spend(desk, input_tokens=1)
    assert [notice.partition(",")[0] for notice in desk.notices()] == ["coder reports no cost"]


def test_prices_fill_in_what_the_backend_does_not_report(desk):
    spend(desk, input_tokens=1_000_000)
    with pytest.raises(Invalid, match="together"):
        desk.run(team.change_agent, "coder", {"input_price": 3})
    desk.run(team.change_agent, "coder", {"input_price": 3, "output_price": 15})
    spend(desk, input_tokens=2_000, output_tokens=100)
    spend(desk, input_tokens=2_000, cost=9)
    spend(desk)
    desk.run(team.change_agent, "coder", {"input_price": 100})
    assert desk.sql("SELECT cost FROM turns ORDER BY id") == [(3,), (0.0075,), (9,), (None,)]


def test_usage_shows_members_only_their_room_and_never_takes_unknown_for_zero(desk):
    spend(desk, where=GROUP, input_tokens=1_000, output_tokens=200, cost=0.5)
    desk.wait(86_400)
    spend(desk, "writer", GROUP)
    spend(desk, input_tokens=5, cost=2)
    [for_member], [for_owner] = (desk.replies("/usage", GROUP, person) for person in (MEMBER, OWNER))
    assert for_member.splitlines() == [
        "- Here today: 1 turn · tokens unknown · cost unknown",
        "- Here in all: 2 turns · 1,200 tokens · $0.50, and 1 of unknown cost",
        "  - coder: 1 turn · 1,200 tokens · $0.50",
        "  - writer: 1 turn · tokens unknown · cost unknown",
    ]
    assert for_owner == f"{for_member}\n- All rooms today: 2 turns · 5 tokens · $2.00, and 1 of unknown cost"


@pytest.mark.parametrize(
    ("command", "caps_after"),
    [
        ("/budget raise day 2k", [2_000, 5, 10]),
        ("/budget raise day to $7.50", [1_000, 7.5, 10]),
        ("/预算 提高今天到1万", [10_000, 5, 10]),
        ("/budget raise @coder", [1_000, 5, 20]),
        ("/budget raise coder 1,500", [1_000, 5, 1_500]),
        ("/budget raise day 2000", [1_000, 5, 10]),  # Tokens or dollars?
        ("/budget raise writer", [1_000, 5, 10]),
        ("/budget raise", [1_000, 5, 10]),
    ],
)
def test_raising_a_cap_by_name(desk, command, caps_after):
    desk.configure(budgets={"day_tokens": 1_000, "day_cost": 5})
    desk.run(team.change_agent, "coder", {"day_tokens": 10})
    desk.say(command)
    assert [view.budget.cap for view in desk.run(caps.list_budgets)] == caps_after


def test_an_amount_with_a_decimal_comma_is_not_guessed_at():
    assert [read_amount(text) for text in ("$2,50", "-5", "1e9")] == [None] * 3


def test_a_member_sees_a_days_budget_only_while_it_holds_their_room(desk):
    desk.configure(budgets={"day_tokens": 1_000})
    desk.run(team.change_agent, "coder", {"day_tokens": 10})
    spend(desk, input_tokens=10)
    assert desk.replies("/budget", GROUP, MEMBER) == ["There is no budget to show here."]
    desk.say("@coder more", GROUP, MEMBER)
    assert desk.replies("/budget", GROUP, MEMBER) == ["- Today, coder has used 10 of 10 tokens (100%)"]
    assert "the team" in desk.replies("/budget", GROUP, OWNER)[0]
