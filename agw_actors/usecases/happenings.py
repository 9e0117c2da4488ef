"""Taking in what happens in a chat, other than a message."""

from agw_actors.domain.happenings import Click, Happening, Joined, Left, PeopleLeft, Recall, Renamed
from agw_actors.usecases.clicks import accept_click
from agw_actors.usecases.membership import accept_joining, accept_leaving, accept_people_leaving
from agw_actors.usecases.names import learn_name
from agw_actors.usecases.recalls import accept_recall
from agw_actors.usecases.transaction import Transaction


def accept_happening(tx: Transaction, happening: Happening) -> str:
    """For a click, returns what to tell the person."""
    match happening:
        case Click():
            return accept_click(tx, happening)
        case Recall():
            accept_recall(tx, happening)
        case Joined():
            accept_joining(tx, happening)
        case Left():
            accept_leaving(tx, happening)
        case PeopleLeft():
            accept_people_leaving(tx, happening)
        case Renamed(chat, name):
            learn_name(tx, chat, chat.chat_id, name)
    return ""
