"""Taking a message back. What has not begun is dropped; what has, goes on and is answered in the chat."""

from agw_actors.domain import texts
from agw_actors.domain.events import WEB, MessageChanged
from agw_actors.domain.happenings import Recall
from agw_actors.domain.messages import Message
from agw_actors.domain.outbox import platform_key
from agw_actors.domain.tasks import Wish
from agw_actors.domain.turns import Turn
from agw_actors.store.receipts import Receipt
from agw_actors.usecases import mailboxes
from agw_actors.usecases.accept import release_prepared
from agw_actors.usecases.preparation import drop_waiting
from agw_actors.usecases.requests import Request
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import notify


def accept_recall(tx: Transaction, recall: Recall) -> None:
    key = platform_key(recall.chat.channel, recall.message_id)
    for draft in tx.store.drafts:
        if (draft.post.chat.channel, draft.shown_as) == (recall.chat.channel, recall.message_id):
            tx.store.drafts.remove(draft.id)  # Its answer is then posted anew.
    if preparing := tx.store.preparing.get(key):
        drop_waiting(tx, preparing, "recalled")
        release_prepared(tx, preparing.chat)
    elif (receipt := tx.store.receipts.get(key)) is None:
        tx.store.receipts.add(Receipt(key, None, tx.now))  # The recall may have overtaken its message.
    elif receipt.message_id and (message := tx.store.messages.get(receipt.message_id)) and message.heard:
        _withdraw(tx, message)


def _withdraw(tx: Transaction, message: Message) -> None:
    if any(message.id in turn.corrections for turn in tx.store.turns):
        return  # An agent has been stopped for it.
    turns = tx.store.turns.of_request(message.id)
    waiting = [turn for turn in turns if turn.state == "queued" and turn.cause_id == message.id]
    waiting = [turn for turn in waiting if turn.purpose == "talk"]
    mailboxes.cancel_turns(tx, waiting)
    if waiting:
        agents = ", ".join(turn.agent for turn in waiting)
        notify(tx, Request.behind(tx, waiting[0]), texts.RECALL_CANCELLED, agents=agents)
    # Words that an agent has acted on stay, or its work could not be accounted for.
    if not any(turn.attempt or (turn.is_open and turn not in waiting) for turn in turns):
        _erase(tx, message, turns)


def _erase(tx: Transaction, message: Message, turns: list[Turn]) -> None:
    note = texts.RECALLED(tx.language(tx.store.rooms[message.room_id]))
    # A topic that hangs from it begins with a copy.
    for each in tx.store.messages.select("WHERE id >= $1 AND request_id = $1 AND role = 'user'", message.id):
        tx.store.messages.erase(each, note)
        if erased := tx.store.messages.get(each.id):
            tx.emit(WEB, MessageChanged(erased))
    if turns and (task := tx.store.tasks.get(message.room_id)):
        tx.store.tasks.change(task, goal=tuple(wish for wish in task.goal if not _is_from(wish, turns[0])))


def _is_from(wish: Wish, turn: Turn) -> bool:
    return wish.asker == turn.asker  # An asker names the platform's message too.
