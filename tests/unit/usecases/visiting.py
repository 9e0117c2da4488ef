"""Playing a token or a member on the page, at a `Desk`."""

import re

from agw_actors.domain.messages import Inbound
from agw_actors.domain.rooms import room_id_of
from agw_actors.domain.visitors import digest_of
from agw_actors.usecases import logins, tokens
from agw_actors.usecases.accept import accept_message
from agw_actors.usecases.visitors import identify
from tests.desk import GROUP, MEMBER

HERE = room_id_of(GROUP)


def holder(desk, secret):
    return desk.run(identify, [digest_of(secret)])[0]


def new_token(desk, *rooms, name="ci", is_admin=False):
    desk.run(tokens.create_token, name, digest_of(name), rooms, is_admin=is_admin)
    return holder(desk, name)


def ask_for_link(desk, person=MEMBER, chat=GROUP):
    desk.say("/web", chat, person)
    post = [each.post for each in desk.outbox() if "/#/join/" in each.post.text][-1]
    return post, re.search(r"/#/join/([\w-]+)", post.text)[1]


def log_in(desk, person=MEMBER, chat=GROUP, secret="secret"):
    desk.run(logins.use_login_code, digest_of(ask_for_link(desk, person, chat)[1]), digest_of(secret))
    return holder(desk, secret)


def write(desk, visitor, room_id, text, id=None):
    asker = visitor.in_room(room_id)
    inbound = Inbound(id=id or f"{text} {len(desk.events)}", where=room_id, sender=asker.person, text=text)
    return desk.run(accept_message, inbound, member_of=asker.member_of)
