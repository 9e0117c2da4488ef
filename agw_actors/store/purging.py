"""Which rows go when a room, or old history, is erased."""

from agw_actors.store.tables import Store

_MESSAGES_IN_A_STEP = 20_000
_NOT_KEPT = "coalesce(request_id, 0) NOT IN (SELECT unnest($2::BIGINT[]))"


def erase_room(store: Store, room_id: str) -> None:
    store.endings.purge("id IN (SELECT id FROM messages WHERE room_id = ?)", room_id)
    store.changed_files.purge("change_set IN (SELECT id FROM change_sets WHERE room_id = ?)", room_id)
    for table in (
        store.messages,
        store.questions,
        store.change_sets,
        store.sent,
        store.undelivered,
        store.schedules,
        store.schedule_runs,
    ):
        table.purge("room_id = ?", room_id)
    store.turns.query("UPDATE turns SET error = NULL, news = '[]' WHERE room_id = ?", room_id)


def erase_before(store: Store, moment: float, *, keeping: list[int]) -> bool:
    """The oldest of it, but for the requests in `keeping`. Returns whether more is left."""
    sql = f"SELECT created_at FROM messages WHERE created_at < $1 AND {_NOT_KEPT} LIMIT 1 OFFSET $3"
    beyond = store.messages.query(sql, moment, keeping, _MESSAGES_IN_A_STEP)
    moment = beyond[0][0] if beyond else moment
    store.messages.purge(f"created_at <= $1 AND {_NOT_KEPT}", moment, keeping)
    store.spending.purge_turns(f"ended_at <= $1 AND {_NOT_KEPT}", moment, keeping)
    if beyond:
        return True
    store.questions.purge(f"created_at <= $1 AND {_NOT_KEPT}", moment, keeping)
    store.change_sets.purge(f"ended_at <= $1 AND {_NOT_KEPT}", moment, keeping)
    store.changed_files.purge("change_set NOT IN (SELECT id FROM change_sets)")
    store.endings.purge("id NOT IN (SELECT id FROM messages)")
    store.audit.purge("created_at <= ?", moment)
    store.sent.purge("sent_at <= ?", moment)
    store.undelivered.purge("failed_at <= ?", moment)
    store.refusals.purge("received_at <= ?", moment)
    store.schedule_runs.purge("ran_at <= ?", moment)
    return False


def rooms_with_messages(store: Store) -> set[str]:
    return {room_id for (room_id,) in store.messages.query("SELECT DISTINCT room_id FROM messages")}
