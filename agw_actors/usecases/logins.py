"""Members' logins to the page: a link from `/web`, traded once for a browser's own secret."""

import secrets
from collections.abc import Callable

from agw_actors.domain.access import Asker, Login
from agw_actors.domain.errors import NotFound
from agw_actors.domain.messages import Chat, Person
from agw_actors.domain.rooms import without_topic
from agw_actors.domain.visitors import digest_of
from agw_actors.usecases.leases import announce_team
from agw_actors.usecases.transaction import Transaction


def new_login_code(tx: Transaction, person: Person, chat: Chat) -> str:
    for login in tx.store.logins:
        if login.expires_at <= tx.now:
            tx.store.logins.remove(login.id)
    code, asker = secrets.token_urlsafe(24), Asker(person, member_of=without_topic(chat))
    tx.store.logins.add(Login(id=digest_of(code), asker=asker, expires_at=tx.now + tx.limits.link_seconds))
    return code


def use_login_code(tx: Transaction, code_digest: str, digest: str) -> Login:
    login = tx.store.logins.get(code_digest)
    if login is None or not _is_good(tx, login) or login.digest not in (None, digest):
        raise NotFound("This link has been used, or has expired. Send /web in the chat for a new one.")
    announce_team(tx)  # Their other browsers get this chat's rooms too.
    return tx.store.logins.change(login, digest=digest, expires_at=tx.now + tx.limits.member_login_seconds)


def open_logins(tx: Transaction) -> list[Login]:
    """Oldest first."""
    logins = [login for login in tx.store.logins if login.digest and _is_good(tx, login)]
    return sorted(logins, key=lambda login: login.expires_at)


def end_logins(tx: Transaction, whose: Callable[[Asker], bool]) -> None:
    """Their unused links too."""
    for login in tx.store.logins:
        if whose(login.asker):
            tx.store.logins.remove(login.id)
    announce_team(tx)


def end_strangers_logins(tx: Transaction) -> None:
    """For when rights are taken away. Giving them back must not revive a login. It announces the team."""
    end_logins(tx, lambda asker: tx.standing(asker) == "stranger")


def end_login(tx: Transaction, login_id: str) -> None:
    tx.store.logins.remove(login_id)
    announce_team(tx)


def log_out(tx: Transaction, digest: str) -> None:
    for login in tx.store.logins:
        if login.digest == digest:
            end_login(tx, login.id)


def _is_good(tx: Transaction, login: Login) -> bool:
    return tx.now < login.expires_at and tx.standing(login.asker) != "stranger"
