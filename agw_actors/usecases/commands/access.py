"""Commands that say who is heard in a chat, and let its members onto the page."""

from agw_actors.domain import texts
from agw_actors.domain.access import Asker, private_chat
from agw_actors.usecases.commands.call import Call
from agw_actors.usecases.logins import end_logins, new_login_code
from agw_actors.usecases.membership import open_agent, open_chat
from agw_actors.usecases.posting import enqueue, new_post
from agw_actors.usecases.rooms import quiet_room

_SWITCH = {"on": True, "开": True, "开启": True, "off": False, "关": False, "关闭": False}


def quiet(call: Call) -> None:
    room = quiet_room(call.tx, call.room)
    wanted = _SWITCH.get(call.argument.lower()) if call.argument else room.quiet
    if wanted is None:
        raise call.usage()
    call.tx.store.rooms.change(room, quiet=wanted)
    call.reply(texts.QUIET_ON if wanted else texts.QUIET_OFF)


def web(call: Call) -> None:
    tx, asker = call.tx, call.request.asker
    if call.argument and _SWITCH.get(call.argument.lower()) is not False:
        raise call.usage()
    if call.argument and asker.home:
        end_logins(tx, asker.is_same_person)
        call.reply(texts.LOGINS_ENDED)
        return
    # Only a message of theirs shows that they are still in the chat.
    if asker.chat is None or asker.asked_in is None:
        raise texts.CHATS_ONLY.refusal()
    if not (address := tx.gateway.config.api.public_url):
        raise texts.NO_PUBLIC_URL.refusal()
    url = f"{address}/#/join/{new_login_code(tx, asker.person, asker.chat)}"
    text = texts.LOGIN_LINK(
        call.language, url=url, duration=texts.duration(call.language, tx.limits.link_seconds)
    )
    chat = private_chat(asker.chat.channel, asker.person.id) if asker.chat.is_group else asker.chat
    enqueue(tx, new_post(chat, None, text, Asker(asker.person), call.language))  # It is in no transcript.
    if asker.chat.is_group:
        call.reply(texts.LINK_SENT)


def pair(call: Call) -> None:
    """In a chat, pairing happens at the door. Only the web gets this far."""
    raise texts.CHATS_ONLY.refusal()


def allow(call: Call) -> None:
    if call.argument:
        _open_agents(call, opened=True)
    else:
        open_chat(call.tx, call.chat_of_owner(), opened=True)
        call.tx.store.rooms.change(quiet_room(call.tx, call.room), quiet=True)
        call.reply(texts.ALLOWED)


def disallow(call: Call) -> None:
    if call.argument:
        _open_agents(call, opened=False)
    else:
        open_chat(call.tx, call.chat_of_owner(), opened=False)
        call.reply(texts.DISALLOWED)


def _open_agents(call: Call, *, opened: bool) -> None:
    chat = call.chat_of_owner()
    for agent in call.named_agents():
        open_agent(call.tx, agent, chat, opened=opened)
        call.reply(texts.AGENT_OPENED if opened else texts.AGENT_CLOSED, agent=agent.name)
