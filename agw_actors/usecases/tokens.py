"""Scripts' tokens. The ledger sees only their digests."""

from agw_actors.domain.access import ADMIN, Token
from agw_actors.domain.errors import Conflict, Invalid, NotFound
from agw_actors.usecases.leases import announce_team
from agw_actors.usecases.posting import GATEWAY
from agw_actors.usecases.transaction import Transaction


def list_tokens(tx: Transaction) -> list[Token]:
    return list(tx.store.tokens)


def create_token(tx: Transaction, name: str, digest: str, rooms: tuple[str, ...], *, is_admin: bool) -> Token:
    if known := tx.store.tokens.get(Token.id_of(name)):
        if known.digest == digest:
            return known
        raise Conflict(f"There is a token called {known.name} already. Revoke it first.")
    if name.lower() in (ADMIN.name, GATEWAY.lower()) or tx.store.roster.find(name):
        raise Conflict(f"Its messages would pass for {name}'s. Choose another name.")
    if is_admin and rooms:
        raise Invalid("An admin's token can do everything, so it cannot be limited to rooms.")
    return tx.store.tokens.add(
        Token(
            id=Token.id_of(name),
            name=name,
            digest=digest,
            rooms=tuple(tx.room(room_id).id for room_id in dict.fromkeys(rooms)),
            is_admin=is_admin,
            created_at=tx.now,
        )
    )


def revoke_token(tx: Transaction, name: str) -> None:
    """Its queued turns and its schedules are refused when their time comes."""
    if tx.store.tokens.get(Token.id_of(name)) is None:
        raise NotFound(f"There is no token called {name[:80]!r}.")
    tx.store.tokens.remove(Token.id_of(name))
    announce_team(tx)
