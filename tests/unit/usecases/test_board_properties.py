"""Random boards under random failures, cancels, corrections, replacements and restarts."""

import random

import pytest

from agw_actors.domain.events import RequestEnded
from agw_actors.domain.stream import End
from agw_actors.usecases import agent_reports
from agw_actors.usecases.agent_reports import Result, Setback
from agw_actors.usecases.tasks import get_task

MEMBERS = ("coder", "writer", "tester")


class Play:
    def __init__(self, desk, seed):
        self.desk = desk
        self.random = random.Random(seed)
        self.tasks = [desk.new_task("A goal") for _ in range(2)]
        desk.run(lambda tx: tx.store.tasks.change(tx.store.tasks[self.tasks[1]], confirm=True))
        self.started = set()

    def plan(self, task):
        first, size = len(self.desk.board(task)) + 1, self.random.randint(1, 5)
        order = self.random.sample(range(first, first + size), size)  # Cards may wait for younger ones.
        lines = []
        for number in range(first, first + size):
            earlier = [*range(1, first), *order[: order.index(number)]]
            after = "".join(
                f" (after #{n})"
                for n in self.random.sample(earlier, min(len(earlier), self.random.randint(0, 2)))
            )
            replaces = (
                f" (replaces #{self.random.randrange(1, first)})"
                if first > 1 and self.random.random() < 0.3
                else ""
            )
            lines.append(f"- @{self.random.choice(MEMBERS)} work{after}{replaces}")
        return "\n".join(lines)

    def end_a_turn(self, *, well):
        turn = self.random.choice([turn for turn in self.desk.turns() if turn.state != "queued"])
        name, task, luck = turn.agent, turn.room_id, 1 if well else self.random.random()
        if luck < 0.1:
            setback = Setback(self.random.choice(["unreachable", "interrupted", "session_gone"]))
            self.desk.run(agent_reports.retry_turn, self.desk.claim(name, task), setback)
        elif luck < 0.25:
            self.desk.finish(name, Result(End("failed", error="broken"), used_tools=luck < 0.15), task)
        elif name == "lead":
            self.desk.answer(name, "Summary" if well else self.plan(task), task)
        else:
            answers = ["FAILED: no", f"@{name} once more", "ask @coder", "NO_REPLY"]
            self.desk.answer(name, self.random.choice(answers) if luck < 0.45 else "done", task)

    def meddle(self):
        task, member = self.random.choice(self.tasks), self.random.choice(MEMBERS)
        card = f"/card {self.random.randint(1, len(self.desk.board(task)) + 1)}"
        edits = [f"{card} cancel", f"{card} retry", f"{card} reassign {member}", f"{card} edit other work"]
        others = [
            "one more thing",
            f"/cancel {member}",
            "/pausetask",
            "/resumetask",
            "/resumetask",
            "/cancelAll",
            f"/steer {member} differently",
            f"/steer {self.random.choice([*self.desk.working(), 'lead'])} differently",
            "/revise differently",
        ]
        self.desk.say(self.random.choice(2 * edits + others + ["/startplan"] * 4), task)

    def recover(self):
        for name in ("lead", *MEMBERS):
            self.desk.start_actor(name)
        self.desk.wait(60)

    def step(self):
        # The board's actor is a process of its own, and may lag behind or be down.
        self.desk.schedules = self.random.random() < 0.7
        luck, is_busy = self.random.random(), any(turn.state != "queued" for turn in self.desk.turns())
        if luck < 0.03:
            self.desk.restart()
        elif luck < 0.2:
            self.recover()
        elif luck < 0.4 or not is_busy:
            self.meddle()
        else:
            self.end_a_turn(well=False)

    def check(self, tx):
        for task in self.tasks:
            board = tx.store.cards.board(task)
            turns = [turn for turn in tx.store.turns.open_in(task) if turn.card and turn.state != "queued"]
            assert len({turn.card for turn in turns}) == len(turns), "a card runs twice at once"
            for turn in turns:
                card = board[turn.card - 1]
                assert card.replaces not in {other.card for other in turns}, "it overlaps what it replaces"
                if (turn.id, turn.card) not in self.started:
                    self.started.add((turn.id, turn.card))
                    assert all(board[n - 1].state == "completed" for n in card.depends_on), (
                        "it started too early"
                    )
                    older = [
                        c for c in board[: card.number - 1] if c.agent == card.agent and c.state == "ready"
                    ]
                    assert older == [], "its agent skipped an older card"
            held = {turn.card for turn in tx.store.turns.open_in(task)}
            assert all(card.number in held for card in board if card.state == "running"), "nobody runs it"


@pytest.mark.parametrize("seed", range(12))
def test_order_holds_and_every_task_comes_to_rest(new_desk, seed):
    desk = new_desk(on_disk=True)
    desk.add_agent("tester", max_parallel=2)
    play = Play(desk, seed)
    desk.after_each_commit = play.check
    for task in play.tasks:
        desk.answer("lead", play.plan(task), task)
    for _ in range(80):
        play.step()

    desk.schedules = True
    play.recover()
    desk.say("/startplan", play.tasks[1])
    desk.say("/revise if it could not be started", play.tasks[1])
    while desk.turns():
        play.end_a_turn(well=True)
    assert play.started
    for task in play.tasks:
        assert desk.run(get_task, task).status != "running"
        assert "running" not in desk.states(task)
        assert desk.status(task) == "paused" or "ready" not in desk.states(task)
        requests = {message.id for message in desk.transcript(task) if message.role == "user"}
        assert requests <= {ended.request_id for ended in desk.published(RequestEnded)}
