import asyncio
import math

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import Field

from agw_actors.settings.passwords import matches
from serve_app.guard import cookie_name
from serve_app.logins import issue_token
from serve_app.schemas import Done, Schema
from serve_app.web import TheWeb

router = APIRouter(prefix="/api", tags=["login"])


class Login(Schema):
    password: str = Field(max_length=1_000)


class Token(Schema):
    token: str


@router.post("/login")
async def log_in(login: Login, request: Request, response: Response, web: TheWeb) -> Token:
    """Gives a bearer token, and sets it as the page's cookie."""
    address = request.client.host if request.client else ""
    # One at a time, or many guesses at once would all pass the throttle. Each also takes 64 MB.
    async with web.checking_password:
        if wait := math.ceil(web.throttle.seconds_to_wait(address)):
            raise HTTPException(
                429, f"Too many wrong passwords. Try again in {wait} s.", {"Retry-After": str(wait)}
            )
        admin = web.settings.config.admin
        if not await asyncio.to_thread(matches, admin.password_hash, login.password):
            web.throttle.failed(address)
            raise HTTPException(401, "Wrong password. `agw password` sets a new one.")
    token = issue_token(web.settings)
    response.set_cookie(
        cookie_name(web),
        token,
        max_age=int(admin.login_hours * 3_600),
        httponly=True,
        samesite="strict",
        secure=request.url.scheme == "https",
    )
    return Token(token=token)


@router.post("/logout")
async def log_out(response: Response, web: TheWeb) -> Done:
    """Removes the page's cookie."""
    response.delete_cookie(cookie_name(web))
    return Done()
