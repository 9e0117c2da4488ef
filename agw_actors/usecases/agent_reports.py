"""What an agent's actor tells the ledger. A repeated or stale report changes nothing."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from agw_actors.domain import texts
from agw_actors.domain.changes import Restore, Snapshot
from agw_actors.domain.errors import Superseded
from agw_actors.domain.events import BOARD, AgentConfigured, Assignment, BoardDue, Decision, StopTurn
from agw_actors.domain.messages import Attachment, storable
from agw_actors.domain.reviews import UNREADABLE, Review
from agw_actors.domain.stream import Ask, End
from agw_actors.domain.team import Agent, Coverage, Status
from agw_actors.domain.turns import Turn, is_no_reply
from agw_actors.settings.environment import variables_in
from agw_actors.store.tables import AgentCoverage, Lease
from agw_actors.usecases import mailboxes
from agw_actors.usecases.answers import follow_up
from agw_actors.usecases.cards import move_card, running_card
from agw_actors.usecases.changes import listing_of, open_change_set
from agw_actors.usecases.leases import check_lease, holder_of, set_status
from agw_actors.usecases.permissions import take_permission
from agw_actors.usecases.prompting import binding_of
from agw_actors.usecases.question_states import close_questions_of
from agw_actors.usecases.questions import (
    decision_on,
    is_asked_again,
    park_turn,
    raise_question,
    withdraw_question,
)
from agw_actors.usecases.requests import Request
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import notify, store_answer
from agw_actors.usecases.turn_events import assignment_for, stop_order
from agw_actors.usecases.usage import charge
from agw_actors.usecases.worktrees import naming_branch

_SILENT_TURNS_PER_SESSION = 2


class Claim(Struct, frozen=True):
    """Says who reports, and on which attempt at which turn."""

    lease: Lease
    turn_id: int
    attempt_key: str


class Result(Struct, frozen=True):
    end: End
    arrived: bool = False  # The backend showed that it has the prompt.
    silent: bool = False
    first_token_at: float | None = None
    used_tools: bool = False
    files: tuple[Attachment, ...] = ()
    unsent_files: tuple[str, ...] = ()


class Setback(Struct, frozen=True):
    """Why a turn has to be started again."""

    kind: Literal["unreachable", "interrupted", "session_gone"]
    cause: str = ""


class OpenWork(Struct, frozen=True):
    configured: AgentConfigured
    assignments: list[Assignment]
    stops: list[StopTurn]
    decisions: list[Decision]
    restores: list[Restore]


def configuration_of(tx: Transaction, name: str) -> AgentConfigured:
    # Only the secret fields' values are wanted, but a channel's are known to its type alone.
    agents = [
        getattr(agent, field) for agent in tx.store.roster.agents.values() for field in agent.secret_fields
    ]
    channels = [value for row in tx.store.channels for value in row.settings.values()]
    return AgentConfigured(
        Agent.model_validate(tx.store.agents.revealed(name)), tx.limits, variables_in(agents + channels)
    )


def resume_agent(tx: Transaction, lease: Lease) -> OpenWork:
    """No turn starts from now until the actor has reported on its backend."""
    name = _agent_of(tx, lease)
    set_status(tx, lease.id, None)
    mailbox = tx.store.turns.mailbox(name)
    for change_set in tx.store.change_sets:
        # Its turn ended without the actor, and anybody may have worked in the folder since.
        if change_set.agent == name and tx.store.turns.get(change_set.turn_id) is None:
            tx.store.change_sets.change(change_set, state="empty", ended_at=tx.now)
    return OpenWork(
        configuration_of(tx, name),
        [assignment_for(tx, turn) for turn in mailbox if turn.state == "running"],
        [stop_order(tx, turn) for turn in mailbox if turn.state == "stopping"],
        [decision_on(tx, q) for q in tx.store.questions if q.agent == name and q.state == "answered"],
        [restore for restore in tx.store.restores if restore.agent == name],
    )


def report_backend(tx: Transaction, lease: Lease, status: Status) -> None:
    name = _agent_of(tx, lease)
    set_status(tx, lease.id, replace(status, detail=storable(status.detail)))
    if status.state == "offline":
        mailboxes.hold_turns(tx, name)
        return
    tx.store.coverages.add(AgentCoverage(name, status.coverage or Coverage()))
    mailboxes.start_turns(tx, name)
    # Those that started keep the mark: if they bounce, the outage was not over.
    for turn in tx.store.turns.mailbox(name):
        if turn.state == "queued" and turn.blocked_since is not None:
            tx.store.turns.change(turn, blocked_since=None)


def bind_session(tx: Transaction, claim: Claim, session_id: str) -> None:
    if turn := _claimed(tx, claim):
        tx.store.turns.change(turn, session_id=session_id)
        binding = binding_of(tx, turn.room_id, turn.agent)
        if turn.is_for_board or turn.cause_id > binding.since_id:  # Or `/new` came in between.
            tx.store.bindings.add(replace(binding.without_session(), session_id=session_id))


def report_snapshot(tx: Transaction, claim: Claim, before: Snapshot, *, may_write: bool) -> None:
    if turn := _claimed(tx, claim):
        open_change_set(tx, turn, before, may_write=may_write)


def report_ask(tx: Transaction, claim: Claim, ask: Ask, review: Review = UNREADABLE) -> Decision | None:
    """Returns what is decided without a person."""
    if not (turn := _claimed(tx, claim)) or turn.state != "running":
        return None
    ask = replace(ask, text=storable(ask.text), options=tuple(map(storable, ask.options)), operations=())
    if ask.kind == "permission":
        return take_permission(tx, turn, ask, review)
    if not is_asked_again(tx, turn, ask):
        raise_question(tx, turn, ask)
    return None


def report_settled(tx: Transaction, claim: Claim, ask_id: str) -> None:
    if turn := _claimed(tx, claim):
        withdraw_question(tx, turn, ask_id)


def report_no_answer(tx: Transaction, claim: Claim) -> None:
    if turn := _claimed(tx, claim):
        park_turn(tx, turn)


def report_unseen(tx: Transaction, claim: Claim, names: list[str]) -> None:
    if (turn := _claimed(tx, claim)) and tx.store.receipts.is_first(f"unseen:{turn.id}", tx.now):
        notify(tx, Request.behind(tx, turn), texts.UNSEEN_FILES, agent=turn.agent, names=", ".join(names))


def finish_turn(tx: Transaction, claim: Claim, result: Result) -> None:
    turn = _claimed(tx, claim)
    if turn is None:
        return
    end, request = result.end, Request.behind(tx, turn)
    measures: dict[str, Any] = {"first_token_at": result.first_token_at}
    charge(tx, turn, end.usage)
    cause = _why_failed(tx, request, result)
    if turn.goes_on:
        mailboxes.requeue(tx, turn, goes_on=False, blocked_since=None)
    elif turn.state == "stopping":
        mailboxes.end_turn(tx, turn, "cancelled", **measures)
    elif cause is None:
        has_answer = result.files or not is_no_reply(end.text)
        changes = listing_of(tx, turn.id)
        text = naming_branch(tx, turn, end.text)
        answer = store_answer(tx, request, turn, text, result.files, changes) if has_answer else None
        if result.unsent_files:
            notify(tx, request, texts.UNSENT_FILES, agent=turn.agent, names=", ".join(result.unsent_files))
        mailboxes.end_turn(tx, turn, "completed", answered=answer is not None, **measures)
        follow_up(tx, request, turn, answer)
    elif _is_worth_retrying(tx, turn, result):
        _try_again_later(tx, request, turn, cause)
    else:
        mailboxes.fail_turn(tx, turn, storable(cause), **measures)
    _update_binding(tx, request, turn, result)
    mailboxes.start_turns(tx, turn.agent)


def retry_turn(tx: Transaction, claim: Claim, setback: Setback) -> None:
    """Puts a turn back at the head of its room's queue."""
    turn = _claimed(tx, claim)
    if turn is None:
        return
    request = Request.behind(tx, turn)
    interruptions = turn.interruptions + (setback.kind == "interrupted")
    if turn.state == "stopping" or interruptions >= tx.limits.attempts:
        cause = texts.KEPT_BREAKING(tx.language(request.room), count=interruptions)
        finish_turn(tx, claim, Result(End("cancelled", error=cause)))
        return
    close_questions_of(tx, turn, for_good=False, why="interrupted")
    blocked_since = turn.blocked_since if setback.kind == "unreachable" else None
    mailboxes.requeue(tx, turn, interruptions=interruptions, blocked_since=blocked_since)
    if setback.kind == "unreachable":
        if not (interruptions or turn.failures or turn.corrections) and (card := running_card(tx, turn)):
            move_card(tx, card, "withdraw")
        report_backend(tx, claim.lease, Status("offline", setback.cause))
        return
    if setback.kind == "session_gone":
        _replace_session(tx, request, turn)
    elif tx.traits(turn.agent).runs_tools:
        notify(tx, request, texts.INTERRUPTED, agent=turn.agent)
    mailboxes.start_turns(tx, turn.agent)


def _agent_of(tx: Transaction, lease: Lease) -> str:
    check_lease(tx, lease)
    if (name := holder_of(lease)) not in tx.store.roster.agents:
        raise Superseded(f"The agent {name} has been removed.")
    return name


def _claimed(tx: Transaction, claim: Claim) -> Turn | None:
    check_lease(tx, claim.lease)
    turn = tx.store.turns.get(claim.turn_id)
    return turn if turn and turn.state != "queued" and turn.attempt_key == claim.attempt_key else None


def _why_failed(tx: Transaction, request: Request, result: Result) -> str | None:
    language = tx.language(request.room)
    if result.silent:
        return texts.SILENT(language, duration=texts.duration(language, tx.limits.silence_seconds))
    if result.end.outcome != "completed":
        return result.end.error or texts.STOPPED_ELSEWHERE(language)
    return None if result.end.text.strip() or result.files else texts.EMPTY_ANSWER(language)


def _is_worth_retrying(tx: Transaction, turn: Turn, result: Result) -> bool:
    """Nobody watches a board, so its turns are tried again, unless the first try may have done something."""
    if not turn.is_for_board or turn.failures + 1 >= tx.limits.attempts:
        return False
    return result.end.outcome != "cancelled" and not (result.silent or result.used_tools)


def _try_again_later(tx: Transaction, request: Request, turn: Turn, cause: str) -> None:
    close_questions_of(tx, turn, for_good=False)
    not_before = tx.now + tx.limits.retry_seconds * 2**turn.failures
    mailboxes.requeue(tx, turn, failures=turn.failures + 1, not_before=not_before)
    tx.emit(BOARD, BoardDue(turn.room_id))
    notify(tx, request, texts.WILL_RETRY, agent=turn.agent, cause=cause)


def _update_binding(tx: Transaction, request: Request, turn: Turn, result: Result) -> None:
    binding = binding_of(tx, turn.room_id, turn.agent)
    if turn.session_id is None or binding.session_id != turn.session_id:
        return  # The backend keeps no sessions, or `/new` has replaced this one.
    if result.arrived:
        seen_id = max(binding.seen_id, turn.cause_id)
        binding = replace(binding, seen_id=seen_id, briefing_digest=turn.briefing_digest)
    binding = replace(binding, silent_turns=binding.silent_turns + 1 if result.silent else 0)
    tx.store.bindings.add(binding)
    if binding.silent_turns >= _SILENT_TURNS_PER_SESSION:
        _replace_session(tx, request, turn)


def _replace_session(tx: Transaction, request: Request, turn: Turn) -> None:
    tx.store.bindings.add(binding_of(tx, turn.room_id, turn.agent).without_session())
    notify(tx, request, texts.SESSION_REPLACED, agent=turn.agent)
