import secrets
from datetime import datetime
from typing import Self

from fastapi import APIRouter
from pydantic import ConfigDict, Field

from agw_actors.domain.access import Login, Token
from agw_actors.domain.rooms import room_id_of
from agw_actors.domain.team import Name
from agw_actors.domain.visitors import KEY_PREFIX, digest_of
from agw_actors.usecases import logins, tokens
from serve_app.routers.paging import MOST, Page
from serve_app.schemas import Done, Schema
from serve_app.web import TheWeb

router = APIRouter(prefix="/api", tags=["access"])


class TokenIn(Schema):
    model_config = ConfigDict(extra="forbid")

    name: Name = Field(description="Its messages carry this name.")
    rooms: tuple[str, ...] = Field((), max_length=MOST, description="Their ids. With none, all rooms.")
    is_admin: bool = Field(False, description="If not, it can only talk, and answers no approval.")


class TokenOut(Schema):
    name: str
    rooms: tuple[str, ...]
    is_admin: bool
    created_at: datetime


class NewToken(TokenOut):
    token: str = Field(description="It is shown only this once.")

    @classmethod
    def of(cls, token: Token, secret: str) -> Self:
        return cls(**dict(TokenOut.model_validate(token)), token=secret)


class LoginOut(Schema):
    id: str
    name: str
    task_id: str = Field(description="The room of the chat in which they sent `/web`.")
    expires_at: datetime

    @classmethod
    def of(cls, login: Login) -> Self:
        assert login.asker.home
        return cls.model_validate(
            {
                "id": login.id,
                "name": login.asker.person.name,
                "task_id": room_id_of(login.asker.home),
                "expires_at": login.expires_at,
            }
        )


@router.get("/tokens")
async def list_tokens(page: Page, web: TheWeb) -> list[TokenOut]:
    found = await web.ledger.run(tokens.list_tokens)
    return [TokenOut.model_validate(token) for token in page.of(found, lambda token: token.name)]


@router.post("/tokens")
async def create_token(wanted: TokenIn, web: TheWeb) -> NewToken:
    secret = KEY_PREFIX + secrets.token_urlsafe(32)
    token = await web.ledger.run(
        tokens.create_token, wanted.name, digest_of(secret), wanted.rooms, is_admin=wanted.is_admin
    )
    return NewToken.of(token, secret)


@router.delete("/tokens/{name}")
async def revoke_token(name: str, web: TheWeb) -> Done:
    """Its sockets close, and its queued turns do not start."""
    await web.ledger.run(tokens.revoke_token, name)
    return Done()


@router.get("/logins")
async def list_logins(page: Page, web: TheWeb) -> list[LoginOut]:
    """The members who are logged in through `/web`."""
    found = await web.ledger.run(logins.open_logins)
    return [LoginOut.of(login) for login in page.of(found, lambda login: login.id)]


@router.delete("/logins/{login_id}")
async def end_login(login_id: str, web: TheWeb) -> Done:
    await web.ledger.run(logins.end_login, login_id)
    return Done()
