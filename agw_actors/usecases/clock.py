"""What is due at a time, apart from boards."""

from agw_actors.settings.time_zone import day_at, end_of
from agw_actors.usecases.schedules import list_schedules
from agw_actors.usecases.transaction import Transaction


def seconds_until_due(tx: Transaction) -> float:
    """Until a schedule is, or a drain lapses, or else midnight, when the day's budgets start afresh."""
    zone = tx.gateway.config.zone
    moments = [schedule.next_at for schedule in list_schedules(tx) if schedule.next_at]
    moments += filter(None, [tx.gateway.draining_until])
    return max(0, min([*moments, end_of(day_at(tx.now, zone), zone)]) - tx.now)
