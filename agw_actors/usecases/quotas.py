"""Counting a channel's API calls against its platform's monthly quota."""

import time

from agw_actors.domain.outbox import is_quota_low
from agw_actors.store.tables import ApiCalls
from agw_actors.usecases.transaction import Transaction


def count_calls(tx: Transaction, channel: str, spell: str, calls_in_spell: int) -> None:
    """A running total is reported for each spell of being connected, so that a repeat counts nothing."""
    before = tx.store.api_calls.get(channel)
    counted = before.calls_in_spell if before and before.spell == spell else 0
    if calls_in_spell > counted:
        calls = calls_this_month(tx, channel) + calls_in_spell - counted
        tx.store.api_calls.add(ApiCalls(channel, _month(tx), calls, spell, calls_in_spell))


def calls_this_month(tx: Transaction, channel: str) -> int:
    row = tx.store.api_calls.get(channel)
    return row.calls if row and row.month == _month(tx) else 0


def sends_only_final_answers(tx: Transaction, channel: str) -> bool:
    settings = tx.store.channels.masked[channel]
    return settings.final_only or is_quota_low(calls_this_month(tx, channel), settings.monthly_quota)


def _month(tx: Transaction) -> str:
    return time.strftime("%Y-%m", time.localtime(tx.now))
