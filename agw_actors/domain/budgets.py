"""What turns cost, and the caps on it. Money is in US dollars, as backends report it."""

import re
from typing import Annotated, Literal

from msgspec import Struct
from pydantic import BaseModel, ConfigDict, Field

from agw_actors.domain.stream import Usage
from agw_actors.domain.team import Agent

Scope = Literal["request", "task", "agent", "day"]
Measure = Literal["tokens", "cost"]

WARNING_SHARE = 0.8

_Tokens = Annotated[int, Field(ge=0, le=10**15)]
_Dollars = Annotated[float, Field(ge=0, le=10**9)]
_AMOUNT = re.compile(
    r"(?P<sign>[$＄])?\s*(?P<number>(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?:\.\d{1,6})?)\s*"
    r"(?P<times>[km万亿])?\s*(?P<unit>tokens?|usd|美元)?",
    re.IGNORECASE,
)
_TIMES = {"": 1, "k": 10**3, "m": 10**6, "万": 10**4, "亿": 10**8}


class Caps(BaseModel):
    """Caps on tokens and cost. An agent's own are among its settings."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    request_tokens: _Tokens = Field(0, description="Tokens that one request may use. 0 is no cap.")
    request_cost: _Dollars = Field(0, description="Dollars that one request may cost. 0 is no cap.")
    task_tokens: _Tokens = Field(0, description="Tokens that one task may use in all. 0 is no cap.")
    task_cost: _Dollars = Field(0, description="Dollars that one task may cost in all. 0 is no cap.")
    day_tokens: _Tokens = Field(0, description="Tokens that the team may use in a day. 0 is no cap.")
    day_cost: _Dollars = Field(0, description="Dollars that the team may cost in a day. 0 is no cap.")


class Account(Struct, frozen=True):
    """The turns that count against one cap."""

    scope: Scope
    subject: int | str = ""  # The request's or the task's id, or the agent's name.
    since: float = 0  # For an agent and the day: midnight.


class Spent(Struct, frozen=True):
    tokens: int = 0
    cost: float = 0

    def plus(self, usage: Usage) -> "Spent":
        tokens = (usage.input_tokens or 0) + (usage.output_tokens or 0)
        return Spent(self.tokens + tokens, self.cost + (usage.cost or 0))


class Budget(Struct, frozen=True):
    account: Account
    measure: Measure
    allowance: float  # As configured.
    cap: float  # The allowance, unless an owner has raised it.
    spent: float

    @property
    def id(self) -> str:
        return budget_id(self.account, self.measure)

    @property
    def state(self) -> Literal["ok", "warning", "spent"]:
        share = round(self.spent / self.cap, 9)  # Ten times $0.10 must reach $1.
        return "spent" if share >= 1 else "warning" if share >= WARNING_SHARE else "ok"

    @property
    def next_cap(self) -> float:
        """Room for as much again as is configured."""
        return max(self.cap, self.spent) + self.allowance


class Raise(Struct, frozen=True):
    id: str  # The budget's.
    cap: float
    expires_at: float | None  # A task's lasts as long as the task.


def budget_id(account: Account, measure: Measure) -> str:
    return f"{account.scope}:{account.subject}:{account.since:.0f}:{measure}"


def cost_at_own_prices(agent: Agent, usage: Usage) -> float | None:
    if agent.input_price is None or agent.output_price is None:
        return None
    if usage.input_tokens is None and usage.output_tokens is None:
        return None
    read, written = usage.input_tokens or 0, usage.output_tokens or 0
    return (read * agent.input_price + written * agent.output_price) / 1e6


def read_amount(text: str) -> tuple[float, Measure | None] | None:
    """Such as `500k`, `50万` or `$2.50`. The measure is None where the text does not tell."""
    if (found := _AMOUNT.fullmatch(text.strip())) is None:
        return None
    amount = float(found["number"].replace(",", "")) * _TIMES[(found["times"] or "").lower()]
    unit = (found["unit"] or "").lower()
    if found["sign"] or unit in ("usd", "美元"):
        return amount, "cost"
    return amount, "tokens" if unit or found["times"] else None


def amount_text(amount: float, measure: Measure) -> str:
    if measure == "tokens":
        return f"{amount:,.0f} tokens"
    places = 2 if amount >= 1 else 4 if amount >= 0.001 else 6  # A small cost must not read as none.
    whole, _, fraction = f"{amount:,.{places}f}".partition(".")
    return f"${whole}.{fraction.rstrip('0'):0<2}"
