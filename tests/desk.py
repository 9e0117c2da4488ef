"""The ledger's use cases on a real DuckDB, with the test playing the people, the actors and the clock."""

import itertools

from msgspec.structs import replace

from agw_actors.backends.registry import traits_of
from agw_actors.channels.registry import settings_type_of
from agw_actors.domain.access import ADMIN
from agw_actors.domain.events import Assignment, BoardDue, agent_topic, channel_topic
from agw_actors.domain.messages import Chat, Inbound, Person
from agw_actors.domain.reviews import Review
from agw_actors.domain.rooms import room_id_of
from agw_actors.domain.stream import Ask, End, Usage
from agw_actors.domain.team import Status
from agw_actors.settings.config import Config, ConfigFile
from agw_actors.settings.home import Home
from agw_actors.settings.secrets import SecretsFile
from agw_actors.store.messages import NEWEST, page_before
from agw_actors.usecases import agent_reports, team, web_actions
from agw_actors.usecases.accept import accept_message
from agw_actors.usecases.agent_reports import Claim, Result
from agw_actors.usecases.board_views import whole_board
from agw_actors.usecases.caps import release_held
from agw_actors.usecases.channel_reports import report_piece_sent, report_undeliverable
from agw_actors.usecases.configuration import change_config
from agw_actors.usecases.draining import end_lapsed_drain
from agw_actors.usecases.leases import take_lease
from agw_actors.usecases.schedule_runs import due_schedules, run_if_due
from agw_actors.usecases.scheduling import advance_board, boards_at_work
from agw_actors.usecases.tasks import list_tasks
from agw_actors.usecases.transaction import Gateway
from agw_actors.usecases.writer import Writer

GROUP = Chat("feishu", "oc_group")
OWNER, MEMBER, OTHER = Person("ou_owner", "Olive"), Person("ou_member", "Mo"), Person("ou_other", "Otto")
RISKY = Review("medium", scope="risky")


class Desk:
    def __init__(self, folder, *, on_disk=False, settings=None, **limits):
        self.home = Home(folder)
        self.now = 1_000_000.0
        self.events = []
        self.leases = {}
        self.schedules = True  # Whether the board's actor is there to react.
        self.after_each_commit = lambda tx: None
        self._due = set()
        self._path = self.home.ledger if on_disk else None
        self._config = Config(limits=limits, **{"time_zone": "UTC", **(settings or {})})
        self._ids = itertools.count(1)
        self._open()

    def _open(self):
        gateway = Gateway(ConfigFile(self.home), self._config, SecretsFile(self.home), traits_of, self.now)
        self.writer = Writer(self._path, gateway, lambda: self.now)

    def restart(self):
        self.writer.close()
        self._open()
        self._due.clear()
        self.wait(0)

    def wait(self, seconds):
        """Time passes, and the board's actor looks at the clock and at every board."""
        self.now += seconds
        self.run(end_lapsed_drain)
        self.run(release_held)
        for schedule_id in self.run(due_schedules):
            self.run(run_if_due, schedule_id)
        for room_id in self.run(boards_at_work):
            self.run(advance_board, room_id)

    def run(self, use_case, /, *arguments, **keywords):
        calls = [lambda tx: use_case(tx, *arguments, **keywords), self.after_each_commit]
        (result, complaint), events = self.writer.commit(calls)
        assert complaint is None
        self.events += events
        self._due |= {event.room_id for _, event in events if isinstance(event, BoardDue)}
        while self._due and self.schedules:
            self.run(advance_board, self._due.pop())
        if isinstance(result, Exception):
            raise result
        return result

    def sql(self, query):
        return self.writer.open().run(query)

    def read(self, query, /, *arguments, **keywords):
        return query(self.writer.open(), *arguments, **keywords)

    def published(self, kind):
        return [event for _, event in self.events if isinstance(event, kind)]

    # The operator

    def configure(self, **changes):
        self._config = self.run(change_config, self._config.model_dump(exclude_unset=True) | changes).config

    def add_agent(self, name, type="mock", **settings):
        self.run(team.add_agent, {"name": name, "type": type, "endpoint": "http://backend.test", **settings})
        if settings.get("enabled", True):
            self.start_actor(name)

    def add_channel(self, name="feishu", **settings):
        fields = {"name": name, "type": "feishu", "app_id": f"cli_{name}", "app_secret": "hush-hush"}
        self.run(team.add_channel, fields | settings, settings_type_of)

    # People

    def say(self, text, where="default", sender=None, **fields):
        sender = sender or (ADMIN if isinstance(where, str) else OWNER)
        fields.setdefault("id", f"om_{next(self._ids)}")
        return self.run(accept_message, Inbound(where=where, sender=sender, text=text, **fields))

    def replies(self, text, where="default", sender=None, **fields):
        """What AGW itself answers at once."""
        request_id = self.say(text, where, sender, **fields)
        return [
            m.content for m in self.transcript(where) if m.role == "system" and m.request_id == request_id
        ]

    def transcript(self, where="default"):
        return page_before(self.writer.open(), _room_id(where), NEWEST, 10_000)

    def notices(self, where="default"):
        return [message.content for message in self.transcript(where) if message.role == "system"]

    def new_task(self, goal=""):
        number = next(self._ids)
        return self.run(web_actions.create_task, f"task-{number}", f"Task {number}", goal).id

    def board(self, task_id):
        return self.run(whole_board, task_id)

    def states(self, task_id):
        return [card.state for card in self.board(task_id)]

    def status(self, task_id):
        return next(task.status for task in self.run(list_tasks) if task.id == task_id)

    def outbox(self):
        return self.run(lambda tx: list(tx.store.outbox))

    # Agents' actors

    def start_actor(self, name):
        self.leases[name] = self.run(take_lease, agent_topic(name))
        work = self.run(agent_reports.resume_agent, self.leases[name])
        self.report(name, "online")
        return work

    def report(self, name, state, detail="", coverage=None):
        coverage = coverage or self.run(lambda tx: tx.coverage(name))
        self.run(agent_reports.report_backend, self.leases[name], Status(state, detail, coverage))

    def turns(self, state=None):
        return [turn for turn in self.run(lambda tx: list(tx.store.turns)) if state in (None, turn.state)]

    def working(self):
        return [turn.agent for turn in self.turns("running")]

    def turn_of(self, name, where=None):
        return next(
            turn
            for turn in self.turns()
            if turn.agent == name
            and turn.state != "queued"
            and (not where or turn.room_id == _room_id(where))
        )

    def prompt(self, name, where=None):
        key = self.turn_of(name, where).attempt_key
        return next(given.prompt for given in self.published(Assignment) if given.attempt_key == key)

    def claim(self, name, where=None):
        turn = self.turn_of(name, where)
        return Claim(self.leases[name], turn.id, turn.attempt_key)

    def ask(self, name, kind="permission", text="rm -rf build", id="ask_1", review=RISKY, step=""):
        return self.run(agent_reports.report_ask, self.claim(name), Ask(id, kind, text, step=step), review)

    def park(self, name):
        self.run(agent_reports.report_no_answer, self.claim(name))
        self.finish(name, Result(End("cancelled"), arrived=True))

    def answer(self, name, text="done", where=None, **usage):
        self.finish(name, Result(End("completed", text, usage=Usage(**usage)), arrived=True), where)

    def deliver(self, failure=None):
        """The channel's actor sends all that it owes, or gives it all up."""
        lease = self.run(take_lease, channel_topic("feishu"))
        for delivery in self.outbox():
            if failure:
                self.run(report_undeliverable, lease, delivery, failure)
            else:
                sent = replace(delivery, pieces_sent=1)
                self.run(report_piece_sent, lease, sent, f"om_{next(self._ids)}", last=True)

    def finish(self, name, result, where=None):
        claim, turn = self.claim(name, where), self.turn_of(name, where)
        if turn.session_id is None and self.run(lambda tx: tx.traits(name).keeps_sessions):
            self.run(agent_reports.bind_session, claim, f"session-{next(self._ids)}")
        self.run(agent_reports.finish_turn, claim, result)


def _room_id(where):
    return where if isinstance(where, str) else room_id_of(where)
