"""What a channel's actor tells the ledger about its connection and its share of the outbox."""

import uuid
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from agw_actors.domain import texts
from agw_actors.domain.errors import NotFound, Superseded
from agw_actors.domain.messages import Preparing
from agw_actors.domain.outbox import Delivery, Draft, LivePost, Sent, platform_key
from agw_actors.domain.team import Status, Vitals
from agw_actors.store.tables import Lease
from agw_actors.usecases.board_views import board_as_text, mark_outdated
from agw_actors.usecases.leases import check_lease, holder_of, set_status
from agw_actors.usecases.posting import GATEWAY, note_undelivered
from agw_actors.usecases.quotas import count_calls
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import store_message
from agw_actors.usecases.turn_events import drafts_for


class OpenPosts(Struct, frozen=True):
    settings: dict[str, Any]  # With its secrets.
    drafts: list[Draft]
    deliveries: list[Delivery]
    outdated: list[LivePost]
    unfetched: list[Preparing]


def settings_of(tx: Transaction, name: str) -> dict[str, Any]:
    if name not in tx.store.channels.masked:
        raise NotFound(f"There is no channel called {name[:80]!r}.")
    return tx.store.channels.revealed(name)


def resume_channel(tx: Transaction, lease: Lease) -> OpenPosts:
    name = _channel_of(tx, lease)
    wanted = [draft for turn in tx.store.turns if turn.state == "running" for draft in drafts_for(tx, turn)]
    drafts = {draft.id: draft for draft in (*wanted, *tx.store.drafts)}
    return OpenPosts(
        tx.store.channels.revealed(name),
        [draft for draft in drafts.values() if draft.post.chat.channel == name],
        [delivery for delivery in tx.store.outbox if delivery.post.chat.channel == name],
        [live for live in tx.store.live_posts if live.post.chat.channel == name and not live.is_current],
        [waiting for waiting in tx.store.preparing if waiting.chat.channel == name and not waiting.is_ready],
    )


def report_connection(tx: Transaction, lease: Lease, status: Status) -> None:
    _channel_of(tx, lease)
    set_status(tx, lease.id, status)


def report_vitals(tx: Transaction, lease: Lease, spell: str, vitals: Vitals) -> None:
    channel = _channel_of(tx, lease)
    tx.gateway.vitals[channel] = vitals
    count_calls(tx, channel, spell, vitals.calls)


def begin_draft(tx: Transaction, lease: Lease, draft: Draft) -> bool:
    """False if the turn has ended meanwhile. The draft must then not be shown: nothing would finish it."""
    check_lease(tx, lease)
    if tx.store.turns.get(draft.turn_id) is None:
        return False
    tx.store.drafts.add(draft)
    return True


def report_draft_shown(tx: Transaction, lease: Lease, draft_id: str, platform_id: str) -> None:
    check_lease(tx, lease)
    draft = tx.store.drafts.get(draft_id)
    if draft is None or draft.shown_as:
        return
    tx.store.drafts.change(draft, shown_as=platform_id)
    if turn := tx.store.turns.get(draft.turn_id):
        key = platform_key(holder_of(lease), platform_id)
        tx.store.sent.add(
            Sent(id=key, room_id=turn.room_id, agent=turn.agent, message_id=None, sent_at=tx.now)
        )


def report_piece_sent(
    tx: Transaction, lease: Lease, sent: Delivery, platform_id: str | None, *, last: bool
) -> None:
    """`sent.pieces_sent` counts this piece too."""
    delivery = _pending(tx, lease, sent)
    if delivery is None or delivery.pieces_sent >= sent.pieces_sent:
        return
    if platform_id and delivery.room_id:
        tx.store.sent.add(
            Sent(
                id=platform_key(holder_of(lease), platform_id),
                room_id=delivery.room_id,
                agent=delivery.agent,
                message_id=delivery.message_id,
                post_key=delivery.post.key,
                sent_at=tx.now,
            )
        )
    if last:
        _remove(tx, delivery)
    else:
        tx.store.outbox.change(delivery, pieces_sent=sent.pieces_sent)


def find_last_piece(tx: Transaction, post_key: str) -> str | None:
    """The platform's id of the message that ends a post."""
    found = tx.store.sent.select("WHERE post_key = ? ORDER BY sent_at DESC LIMIT 1", post_key)
    return found[0].id.partition("/")[2] if found else None


def report_undeliverable(tx: Transaction, lease: Lease, failed: Delivery, cause: str) -> None:
    """The message stays in the transcript, where the web shows why the chat did not get it."""
    delivery = _pending(tx, lease, failed)
    if delivery is None:
        return
    _remove(tx, delivery)
    note_undelivered(tx, delivery, cause)
    if delivery.room_id and delivery.message_id and (message := tx.store.messages.get(delivery.message_id)):
        room = tx.store.rooms[delivery.room_id]
        text = texts.UNDELIVERED(tx.language(room), sender=message.sender, cause=cause)
        store_message(tx, room, "system", GATEWAY, text, request_id=message.request_id, heard=False)


def fetch_live_post(tx: Transaction, lease: Lease, live_id: str) -> LivePost | None:
    """With the text that it should have now."""
    check_lease(tx, lease)
    live = tx.store.live_posts.get(live_id)
    if live is None or (live.shown_as is None and live.post.text):
        return live  # It may have been sent already, and a repeat must be the same post.
    return tx.store.live_posts.change(live, post=replace(live.post, text=board_as_text(tx, live.room_id)))


def report_live_post(tx: Transaction, lease: Lease, tried: LivePost, shown_as: str | None) -> None:
    """`shown_as` is None if the platform refused. A message that cannot be edited is sent anew."""
    check_lease(tx, lease)
    if (live := tx.store.live_posts.get(tried.id)) is None or live.post.key != tried.post.key:
        return
    post = live.post if shown_as else replace(live.post, key=uuid.uuid4().hex, text="")
    live = tx.store.live_posts.change(live, post=post, shown_as=shown_as, is_current=True)
    has_moved_on = shown_as is not None and tried.post.text != board_as_text(tx, live.room_id)
    if has_moved_on or (tried.shown_as and not shown_as):
        mark_outdated(tx, live)


def _channel_of(tx: Transaction, lease: Lease) -> str:
    check_lease(tx, lease)
    if (name := holder_of(lease)) not in tx.store.channels.masked:
        raise Superseded(f"The channel {name} has been removed.")
    return name


def _pending(tx: Transaction, lease: Lease, reported: Delivery) -> Delivery | None:
    check_lease(tx, lease)
    delivery = tx.store.outbox.get(reported.id)
    # The id of a finished delivery may be used again after a restart; its key never is.
    return delivery if delivery and delivery.post.key == reported.post.key else None


def _remove(tx: Transaction, delivery: Delivery) -> None:
    tx.store.outbox.remove(delivery.id)
    if delivery.turn_id:
        tx.store.drafts.remove(Draft.id_of(delivery.turn_id, delivery.post))
