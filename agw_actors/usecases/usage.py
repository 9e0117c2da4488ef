"""A turn's tokens and cost."""

from msgspec.structs import asdict, replace

from agw_actors.domain.budgets import cost_at_own_prices
from agw_actors.domain.stream import Usage
from agw_actors.domain.team import Agent
from agw_actors.domain.turns import Turn
from agw_actors.usecases.budgets import accounts_of, warn_of_budgets, warn_of_unknown_cost
from agw_actors.usecases.transaction import Transaction

_BEYOND_BELIEF = 10**15


def charge(tx: Transaction, turn: Turn, reported: Usage) -> None:
    """Adds one attempt's usage to its turn, and to the budgets that the turn counts against."""
    usage = Usage(**{name: n for name, n in asdict(reported).items() if 0 <= (n or 0) < _BEYOND_BELIEF})
    if usage.cost is None and (agent := tx.store.roster.agents.get(turn.agent)):
        usage = replace(usage, cost=cost_at_own_prices(agent, usage))
    if sums := {name: (getattr(turn, name) or 0) + n for name, n in asdict(usage).items() if n is not None}:
        tx.store.turns.amend(turn, **sums)
        tx.store.spending.add(accounts_of(tx, turn), usage)
        tx.defer(warn_of_budgets, turn)
        if usage.cost is None:
            tx.defer(warn_of_unknown_cost, turn)


def report_usage(tx: Transaction, turn_id: int, usage: Usage) -> None:
    """For a backend that tells it only after the turn has ended."""
    if tx.store.receipts.is_first(f"usage:{turn_id}", tx.now):
        for turn in tx.store.turns.select("WHERE id = ? AND ended_at IS NOT NULL", turn_id):
            charge(tx, turn, usage)


def price_earlier_turns(tx: Transaction, agent: Agent) -> None:
    """Those whose cost is unknown. A cost that is known stays as it was."""
    if agent.input_price is not None and agent.output_price is not None:
        tx.store.turns.price(agent.name, agent.input_price, agent.output_price)
        tx.store.spending.forget()
