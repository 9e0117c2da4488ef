"""Which budgets a turn counts against, and holding it back when one of them is spent."""

from agw_actors.domain import texts
from agw_actors.domain.budgets import Account, Budget, Measure, amount_text, budget_id
from agw_actors.domain.events import WEB, TaskChanged
from agw_actors.domain.language import Language
from agw_actors.domain.turns import Turn
from agw_actors.settings.time_zone import day_at, start_of
from agw_actors.usecases.board_views import announce_board, task_view
from agw_actors.usecases.requests import Request, settle
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import notify, say


def midnight_before(tx: Transaction, moment: float) -> float:
    zone = tx.gateway.config.zone
    return start_of(day_at(moment, zone), zone)


def accounts_of(tx: Transaction, turn: Turn) -> list[Account]:
    midnight = midnight_before(tx, turn.ended_at or tx.now)
    return [
        Account("request", turn.request_id),
        *([Account("task", turn.room_id)] if tx.store.tasks.get(turn.room_id) else []),
        Account("agent", turn.agent, midnight),
        Account("day", since=midnight),
    ]


def budgets_on(tx: Transaction, account: Account) -> list[Budget]:
    budgets = []
    for measure, allowance in _allowances(tx, account).items():
        if allowance:
            raised = tx.store.raises.get(budget_id(account, measure))
            cap = max(allowance, raised.cap if raised else 0)
            spent = getattr(tx.store.spending.of(account), measure)
            budgets.append(Budget(account, measure, allowance, cap, spent))
    return budgets


def budgets_of(tx: Transaction, turn: Turn) -> list[Budget]:
    return [budget for account in accounts_of(tx, turn) for budget in budgets_on(tx, account)]


def spent_budget(tx: Transaction, turn: Turn) -> Budget | None:
    return next((budget for budget in budgets_of(tx, turn) if budget.state == "spent"), None)


def hold_for(tx: Transaction, turn: Turn, budget: Budget) -> None:
    """The turn keeps its place, and other requests' turns go past it."""
    tx.store.turns.change(turn, held_by=budget.id, blocked_since=None, not_before=None)
    _is_news(tx, budget, "warning")  # A warning would now come too late.
    if _is_news(tx, budget, f"held:{turn.request_id}"):
        request = Request.behind(tx, turn)
        say(tx, request, why_held(tx, tx.language(request.room), budget), to=turn.asker)
    tx.defer(announce_task, turn.room_id)
    tx.defer(settle, turn.room_id, turn.request_id)


def warn_of_budgets(tx: Transaction, turn: Turn) -> None:
    for budget in budgets_of(tx, turn):
        if budget.state != "ok" and _is_news(tx, budget, "warning"):
            request = Request.behind(tx, turn)
            language = tx.language(request.room)
            say(tx, request, texts.BUDGET_WARNING(language, budget=describe(tx, language, budget)))


def warn_of_unknown_cost(tx: Transaction, turn: Turn) -> None:
    """Once a day for each agent. Or a cap on cost would seem to hold, and not."""
    if any(budget.measure == "cost" for budget in budgets_of(tx, turn)) and tx.store.receipts.is_first(
        f"unpriced:{turn.agent}:{midnight_before(tx, tx.now)}", tx.now
    ):
        notify(tx, Request.behind(tx, turn), texts.COST_NOT_COUNTED, agent=turn.agent)


def announce_task(tx: Transaction, room_id: str) -> None:
    """A task shows as paused while a budget or a plan holds all its work."""
    if task := tx.store.tasks.get(room_id):
        view = task_view(tx, task)
        if not tx.store.rooms[room_id].deleted_at:
            tx.emit(WEB, TaskChanged("paused" if view.status == "paused" else "updated", view))
        announce_board(tx, room_id)


def why_held(tx: Transaction, language: Language, budget: Budget) -> str:
    phrase = texts.HELD_UNTIL_TOMORROW if budget.account.since else texts.HELD
    return phrase(language, budget=describe(tx, language, budget))


def describe(tx: Transaction, language: Language, budget: Budget) -> str:
    return texts.BUDGET_USED(
        language,
        whose=texts.BUDGET_SCOPES[budget.account.scope](language, name=name_of(tx, budget.account)),
        spent=amount_text(budget.spent, budget.measure).removesuffix(" tokens"),
        cap=amount_text(budget.cap, budget.measure),
        share=budget.spent / budget.cap,
    )


def name_of(tx: Transaction, account: Account) -> str:
    return tx.store.rooms[account.subject].name if account.scope == "task" else str(account.subject)


def _allowances(tx: Transaction, account: Account) -> dict[Measure, float]:
    caps = tx.gateway.config.budgets
    match account.scope:
        case "request":
            return {"tokens": caps.request_tokens, "cost": caps.request_cost}
        case "task":
            return {"tokens": caps.task_tokens, "cost": caps.task_cost}
        case "day":
            return {"tokens": caps.day_tokens, "cost": caps.day_cost}
        case "agent":
            agent = tx.store.roster.agents.get(str(account.subject))
            return {"tokens": agent.day_tokens, "cost": agent.day_cost} if agent else {}


def _is_news(tx: Transaction, budget: Budget, what: str) -> bool:
    return tx.store.receipts.is_first(f"budget:{budget.id}:{budget.cap}:{what}", tx.now)
