"""Looking at the budgets, raising a cap, and letting the work that it held go on."""

from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from agw_actors.domain import texts
from agw_actors.domain.budgets import Account, Budget, Raise, amount_text
from agw_actors.domain.errors import NotFound
from agw_actors.usecases import mailboxes
from agw_actors.usecases.budgets import (
    announce_task,
    budgets_on,
    describe,
    hold_for,
    midnight_before,
    name_of,
    spent_budget,
)
from agw_actors.usecases.requests import Request
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import say

_RAISE_SECONDS = 30 * 86_400  # Long after its day or its request is over.


class BudgetView(Struct, frozen=True):
    budget: Budget
    name: str
    held_turns: int


def current_budgets(tx: Transaction, room_id: str | None = None) -> list[Budget]:
    """Today's, and those of the work that is open: everywhere, or in one room."""
    midnight = midnight_before(tx, tx.now)
    turns = tx.store.turns.open_in(room_id) if room_id else list(tx.store.turns)
    rooms = [room_id] if room_id else [turn.room_id for turn in turns]
    accounts = [
        Account("day", since=midnight),
        *(Account("agent", name, midnight) for name in tx.store.roster.agents),
        *(Account("task", room) for room in rooms if tx.store.tasks.get(room)),
        *(Account("request", turn.request_id) for turn in turns),
    ]
    return [budget for account in dict.fromkeys(accounts) for budget in budgets_on(tx, account)]


def list_budgets(tx: Transaction) -> list[BudgetView]:
    held = Counter(turn.held_by for turn in tx.store.turns.held())
    return [BudgetView(each, name_of(tx, each.account), held[each.id]) for each in current_budgets(tx)]


def raise_from_web(tx: Transaction, key: str, budget_id: str, cap: float | None) -> None:
    """Once for each key. The rooms whose work it held are told."""
    if tx.store.receipts.get(f"raise:{key}"):
        return
    budget = next((each for each in current_budgets(tx) if each.id == budget_id), None)
    if budget is None:
        raise NotFound("There is no such budget now: its day or its work is over, or it has no cap.")
    raised = raise_cap(tx, budget, cap)
    tx.store.receipts.is_first(f"raise:{key}", tx.now)
    for turn in {turn.room_id: turn for turn in tx.store.turns.held() if turn.held_by == budget_id}.values():
        announce_raise(tx, Request.behind(tx, turn), raised)
    release_held(tx)


def raise_cap(tx: Transaction, budget: Budget, cap: float | None) -> Budget:
    """For that day, task or request alone."""
    if cap is not None and cap <= (least := max(budget.cap, budget.spent)):
        raise texts.CAP_TOO_LOW.refusal(least=amount_text(least, budget.measure))
    expires_at = None if budget.account.scope == "task" else tx.now + _RAISE_SECONDS
    return replace(budget, cap=tx.store.raises.add(Raise(budget.id, cap or budget.next_cap, expires_at)).cap)


def announce_raise(tx: Transaction, request: Request, budget: Budget) -> None:
    language = tx.language(request.room)
    say(tx, request, texts.CAP_RAISED(language, budget=describe(tx, language, budget)))


def release_held(tx: Transaction) -> None:
    """For when a cap or the day has changed."""
    agents = set()
    for turn in tx.store.turns.held():
        if (budget := spent_budget(tx, turn)) is None:
            tx.store.turns.change(turn, held_by=None)
            tx.defer(announce_task, turn.room_id)
            agents.add(turn.agent)
        elif budget.id != turn.held_by:
            hold_for(tx, turn, budget)
    for agent in sorted(agents):
        mailboxes.start_turns(tx, agent)
