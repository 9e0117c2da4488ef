import asyncio
import math
import secrets

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import Field

from agw_actors.domain.errors import Invalid
from agw_actors.domain.visitors import KEY_PREFIX, digest_of
from agw_actors.settings.passwords import matches
from agw_actors.usecases import logins
from serve_app.door import TheVisit, TheVisitor, for_members
from serve_app.guard import cookie_name
from serve_app.logins import issue_token
from serve_app.schemas import Done, Schema
from serve_app.web import TheWeb, Web

router = APIRouter(prefix="/api", tags=["login"])


class Login(Schema):
    password: str = Field("", max_length=1_000, description="The admin's.")
    code: str = Field("", max_length=1_000, description="Or the end of a link from `/web`.")


class Token(Schema):
    token: str


class Me(Schema):
    id: str
    name: str
    is_admin: bool


@router.post("/login")
async def log_in(login: Login, request: Request, response: Response, web: TheWeb) -> Token:
    """Gives a bearer token, and sets it as the page's cookie."""
    config = web.settings.config
    if login.code:
        token, seconds = KEY_PREFIX + secrets.token_urlsafe(32), config.limits.member_login_seconds
        await web.ledger.run(logins.use_login_code, digest_of(login.code), digest_of(token))
    else:
        await _check_password(login.password, request.client.host if request.client else "", web)
        token, seconds = issue_token(web.settings), config.admin.login_hours * 3_600
    # Behind a proxy with TLS, the request itself comes as plain HTTP.
    is_secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    response.set_cookie(
        cookie_name(web), token, max_age=int(seconds), httponly=True, samesite="strict", secure=is_secure
    )
    return Token(token=token)


@router.get("/me")
@for_members
async def get_me(visitor: TheVisitor) -> Me:
    person = visitor.asker.person
    return Me(id=person.id, name=person.name, is_admin=visitor.is_admin)


@router.post("/logout")
@for_members
async def log_out(response: Response, visit: TheVisit, web: TheWeb) -> Done:
    """Removes the page's cookie. A member's login ends with it."""
    if visit.digest:
        await web.ledger.run(logins.log_out, visit.digest)
    response.delete_cookie(cookie_name(web))
    return Done()


async def _check_password(password: str, address: str, web: Web) -> None:
    if not password:
        raise Invalid("Give a password or a code.")
    # One at a time, or many guesses at once would all pass the throttle. Each also takes 64 MB.
    async with web.checking_password:
        if wait := math.ceil(web.throttle.seconds_to_wait(address)):
            raise HTTPException(
                429, f"Too many wrong passwords. Try again in {wait} s.", {"Retry-After": str(wait)}
            )
        if not await asyncio.to_thread(matches, web.settings.config.admin.password_hash, password):
            web.throttle.failed(address)
            raise HTTPException(401, "Wrong password. `agw password` sets a new one.")
