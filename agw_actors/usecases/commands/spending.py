"""Commands that tell what was spent, and raise a cap."""

import re

from agw_actors.domain import texts
from agw_actors.domain.budgets import Budget, amount_text, read_amount
from agw_actors.store.spending import Tally
from agw_actors.usecases import caps
from agw_actors.usecases.budgets import describe, midnight_before
from agw_actors.usecases.commands.call import Call

_RAISE = re.compile(
    r"(?:raise\b|提高|追加)\s*(?P<whose>[^\s\d$＄]\S*?)??\s*(?:\bto\s|到)?\s*(?P<amount>(?<![A-Za-z\d])[\d$＄].*)?",
    re.IGNORECASE,
)
_SCOPES = {"请求": "request", "任务": "task", "今天": "day", "今日": "day", "today": "day"}


def usage(call: Call) -> None:
    """What other rooms have spent is for owners."""
    tallies, midnight = call.tx.store.spending.tallies, midnight_before(call.tx, call.tx.now)
    today, *_ = tallies(room_id=call.room.id, since=midnight)
    in_all, *by_agent = tallies(room_id=call.room.id)
    lines = [
        texts.USAGE_HERE(call.language, today=_summary(call, today), in_all=_summary(call, in_all)),
        *(f"  - {tally.agent}: {_summary(call, tally)}" for tally in by_agent),
    ]
    if call.by_owner:
        lines.append(texts.USAGE_EVERYWHERE(call.language, today=_summary(call, tallies(since=midnight)[0])))
    call.say("\n".join(lines))


def budget(call: Call) -> None:
    budgets = caps.current_budgets(call.tx, call.room.id)
    if not call.by_owner:  # A day's sums are those of all rooms.
        budgets = [each for each in budgets if not each.account.since or each.id in _holding(call)]
    if call.argument and not call.by_owner:
        raise texts.OWNERS_ONLY.refusal()
    if not call.argument or not budgets:
        call.say(_listed(call, budgets) or texts.NO_BUDGETS(call.language))
        return
    if (asked := _RAISE.fullmatch(call.argument)) is None:
        raise call.usage()
    chosen, cap = _named(call, budgets, asked["whose"]) if asked["whose"] else _pressing(call, budgets), None
    if asked["amount"]:
        if (amount := read_amount(asked["amount"])) is None:
            raise call.usage()
        cap, measure = amount
        chosen = [each for each in chosen or budgets if measure in (None, each.measure)]
    if not chosen or (cap is not None and len(chosen) > 1):
        raise texts.WHICH_BUDGET.refusal(budgets=_listed(call, budgets))
    for each in chosen:
        caps.announce_raise(call.tx, call.request.in_public(), caps.raise_cap(call.tx, each, cap))
    caps.release_held(call.tx)


def _holding(call: Call) -> set[str | None]:
    return {turn.held_by for turn in call.tx.store.turns.open_in(call.room.id)}


def _pressing(call: Call, budgets: list[Budget]) -> list[Budget]:
    """Those that hold work in this room, or else those that are about to."""
    holding = _holding(call)
    return [each for each in budgets if each.id in holding] or [
        each for each in budgets if each.state != "ok"
    ]


def _named(call: Call, budgets: list[Budget], typed: str) -> list[Budget]:
    if agent := call.tx.store.roster.find(typed):
        named = [
            each for each in budgets if (each.account.scope, each.account.subject) == ("agent", agent.name)
        ]
    else:
        named = [each for each in budgets if each.account.scope == _SCOPES.get(typed.lower(), typed.lower())]
    if not named:
        raise texts.WHICH_BUDGET.refusal(budgets=_listed(call, budgets))
    return named


def _listed(call: Call, budgets: list[Budget]) -> str:
    return "\n".join(f"- {describe(call.tx, call.language, each)}" for each in budgets)


def _summary(call: Call, tally: Tally) -> str:
    language = call.language
    turns = (texts.ONE_TURN if tally.turns == 1 else texts.TURNS)(language, count=tally.turns)
    if not tally.turns:
        return turns
    tokens = texts.TOKENS_UNKNOWN(language) if tally.tokens is None else amount_text(tally.tokens, "tokens")
    if tally.cost is None:
        return f"{turns} · {tokens} · {texts.COST_UNKNOWN(language)}"
    unknown = texts.PARTLY_UNKNOWN(language, count=tally.turns_without_cost) * bool(tally.turns_without_cost)
    return f"{turns} · {tokens} · {amount_text(tally.cost, 'cost')}{unknown}"
