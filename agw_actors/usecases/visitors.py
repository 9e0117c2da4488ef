"""Who holds a token or a member's login, and which rooms are theirs at this moment."""

from msgspec.structs import replace

from agw_actors.domain.access import Asker, Login, Token, is_same_chat
from agw_actors.domain.visitors import Visitor
from agw_actors.usecases.allowances import take_allowance
from agw_actors.usecases.logins import open_logins
from agw_actors.usecases.transaction import Transaction


def identify(tx: Transaction, digests: list[str]) -> list[Visitor | None]:
    return [_holder_of(tx, digest) for digest in digests]


def note_upload(tx: Transaction, asker: Asker, file_id: str, size: int) -> None:
    """Until it is in a message, a file is its uploader's alone."""
    take_allowance(tx, asker, 1 + size // 1_000_000)
    tx.store.receipts.is_first(_upload_key(asker, file_id), tx.now)


def has_uploaded(tx: Transaction, asker: Asker, file_id: str) -> bool:
    return tx.store.receipts.get(_upload_key(asker, file_id)) is not None


def _holder_of(tx: Transaction, digest: str) -> Visitor | None:
    if token := next((token for token in tx.store.tokens if token.digest == digest), None):
        return _script(token)
    logins = open_logins(tx)
    if own := next((login for login in logins if login.digest == digest), None):
        return _member(tx, own, [login.asker for login in logins if login.asker.is_same_person(own.asker)])
    return None


def _script(token: Token) -> Visitor:
    return Visitor(token.asker, token.is_admin, dict.fromkeys(token.rooms, token.asker) or None)


def _member(tx: Transaction, own: Login, askers: list[Asker]) -> Visitor:
    """They have the rooms of each chat in which they have lately shown that they are, by sending `/web`."""
    rooms: dict[str, Asker] = {}
    for asker in dict.fromkeys(askers):
        for room in tx.store.rooms:
            is_best_fit = room.id not in rooms or is_same_chat(tx.place_of(room), asker.home)
            if is_best_fit and tx.may_enter(asker, room):
                rooms[room.id] = replace(asker, member_of=room.chat or asker.member_of)
    return Visitor(askers[-1], rooms=rooms, expires_at=own.expires_at)


def _upload_key(asker: Asker, file_id: str) -> str:
    return f"upload:{asker.person.id}/{file_id}"
