"""What a test does with the simulated Feishu: act as its members, break it, and look at it."""

import asyncio
import copy
import functools
import inspect
import json
import threading
from types import SimpleNamespace

from aiohttp import web

from tests.simulators.feishu.console import Registration
from tests.simulators.feishu.events import envelope, message_event, write_resource, write_text
from tests.simulators.feishu.link import Event, Link, LinkFaults
from tests.simulators.feishu.rest import Fault, Rest
from tests.simulators.feishu.tenant import (
    CLICK,
    DIRECT_MESSAGES,
    EVENTS,
    GROUP_MENTIONS,
    GROUP_MESSAGES,
    App,
    Content,
    Message,
    Resource,
    Rules,
    Seen,
    Tenant,
    new_id,
)


def _on_server_thread(method):
    """All state belongs to the server's thread, which makes the methods safe to call from any other."""

    @functools.wraps(method)
    def call(self, *args, **kwargs):
        async def run():
            result = method(self, *args, **kwargs)
            return await result if inspect.isawaitable(result) else result

        return asyncio.run_coroutine_threadsafe(run(), self._loop).result()

    return call


class FeishuSimulator:
    """Serves at `url` inside a `with` block. Keywords set `rules`. Methods default to the first app."""

    def __init__(self, host="127.0.0.1", **rules):
        self._host = host
        self.rules = Rules(**rules)
        self.app = App()
        self.app_id, self.app_secret = self.app.app_id, self.app.app_secret
        self._tenant = Tenant(self.rules)
        self._tenant.apps[self.app_id] = self.app
        self._link, self._rest = Link(self._tenant), Rest(self._tenant)
        self._registration = Registration(self._tenant)
        self.names = self._tenant.names

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="feishu-simulator", daemon=True)
        self._thread.start()
        self.url = self._start()
        return self

    def __exit__(self, *_):
        self._stop()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    @property
    def settings(self):
        """Those of a channel that connects to it."""
        return {"type": "feishu", "app_id": self.app_id, "app_secret": self.app_secret, "domain": self.url}

    @_on_server_thread
    async def _start(self):
        application = web.Application(client_max_size=2**30)
        application.add_routes(self._link.routes() + self._rest.routes() + self._registration.routes())
        self._runner = web.AppRunner(
            application, access_log=None, handler_cancellation=True, shutdown_timeout=0.05
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, self._host, 0).start()
        return f"http://{self._host}:{self._runner.addresses[0][1]}"

    @_on_server_thread
    async def _stop(self):
        await self._runner.cleanup()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    # What people do

    @_on_server_thread
    def add_app(self, **fields):
        app = App(**fields)
        self._tenant.apps[app.app_id] = app
        return app

    @_on_server_thread
    def say(
        self,
        chat_id,
        sender_id,
        text,
        *,
        mention_bot=False,
        mention_people=(),
        quote=None,
        topic=None,
        direct=False,
        sender_type="user",
        parts=1,
        age=0,
        app=None,
    ):
        """Writes a text, and returns its message id.

        `mention_people` is names, or a dict from open id to name. `quote` is a message id. `topic` is any
        id; the first message in it is its root. `parts` cuts the event into that many shuffled frames.
        `age` is how many seconds ago it was written.
        """
        app = app or self.app
        message = Message(chat_id, sender_id, "text", Content([text]), reply_to=quote, topic=topic)
        if topic and (root := self._tenant.topic_roots.setdefault(topic, message.id)) != message.id:
            message.root_id, message.reply_to = root, quote or root
        elif quote:
            quoted = self._tenant.messages.get(quote)
            message.root_id = (quoted and quoted.root_id) or quote
        if not isinstance(mention_people, dict):
            mention_people = {f"ou_{name}": name for name in mention_people}
        mentioned = ({app.bot_id: app.bot_name} if mention_bot else {}) | mention_people
        write_text(message, text, mentioned)
        return self._post(app, message, direct=direct, parts=parts, sender_type=sender_type, age=age)

    @_on_server_thread
    def share(self, chat_id, sender_id, data, *, name=None, text=None, direct=False, kind=None):
        """Sends a file, or with no `name` an image, and returns its message id. `text` makes it a post."""
        resource = Resource("file" if name or kind else "image", name, data)
        kind = kind or (resource.type if text is None else "post")
        message = Message(chat_id, sender_id, kind, Content([text or ""]), resource=resource)
        write_resource(message)
        return self._post(self.app, message, direct=direct)

    @_on_server_thread
    def share_other(self, chat_id, sender_id, kind, content, **how):
        """Sends a card, a location or any other kind."""
        message = Message(chat_id, sender_id, kind, Content([""]), source=json.dumps(content))
        return self._post(self.app, message, **how)

    @_on_server_thread
    def forward(self, chat_id, sender_id, message_ids, *, direct=False):
        message = Message(chat_id, sender_id, "merge_forward", Content([""]))
        message.source = "Merged and Forwarded Message"
        message.forwarded = [self._tenant.messages[message_id] for message_id in message_ids]
        return self._post(self.app, message, direct=direct)

    @_on_server_thread
    def start_topic(self, message_id, topic):
        self._tenant.topic_roots[topic] = message_id

    @_on_server_thread
    def recall(self, message_id):
        """Returns the id that its acks carry, as do the methods below."""
        message = self._tenant.messages[message_id]
        message.recalled = True
        return self._raise(self.app, "im.message.recalled_v1", message_id=message_id, chat_id=message.chat_id)

    @_on_server_thread
    def add_bot(self, chat_id):
        self.app.removed_from.discard(chat_id)
        return self._raise(
            self.app, "im.chat.member.bot.added_v1", chat_id=chat_id, name=self.names.get(chat_id)
        )

    @_on_server_thread
    def remove_bot(self, chat_id, *, dissolved=False):
        self.app.removed_from.add(chat_id)
        event_type = "im.chat.disbanded_v1" if dissolved else "im.chat.member.bot.deleted_v1"
        return self._raise(self.app, event_type, chat_id=chat_id)

    @_on_server_thread
    def remove_person(self, chat_id, open_id, *, withdrawn=False):
        event_type = f"im.chat.member.user.{'withdrawn' if withdrawn else 'deleted'}_v1"
        user = {"name": self.names.get(open_id), "tenant_key": "tenant", "user_id": {"open_id": open_id}}
        return self._raise(self.app, event_type, chat_id=chat_id, users=[user])

    @_on_server_thread
    def rename(self, chat_id, name):
        self.names[chat_id] = name
        return self._raise(self.app, "im.chat.updated_v1", chat_id=chat_id, after_change={"name": name})

    @_on_server_thread
    async def click(self, message_id, sender_id, button):
        """Presses a button, given by its label or its value. Returns the toast, or None if none came."""
        message = self._tenant.messages[message_id]
        value = message.content.buttons[button] if isinstance(button, str) else button
        click = {
            "operator": {"open_id": sender_id},
            "token": new_id("c"),
            "action": {"tag": "button", "value": value},
            "context": {"open_message_id": message_id, "open_chat_id": message.chat_id},
        }
        event = Event(new_id("click"), self.app, envelope(self.app, CLICK, click), once=True)
        if CLICK in self.app.callbacks:
            card = message.card or SimpleNamespace(clicks=0)
            card.clicks += 1
            await self._link.raise_event(event)
            card.clicks -= 1
        answers = (ack.data for ack in self._link.acks if ack.id == event.id and ack.in_time and ack.data)
        return next((answer["toast"]["content"] for answer in answers), None)

    @_on_server_thread
    def button_value(self, message_id, label):
        return self._tenant.messages[message_id].content.buttons[label]

    @_on_server_thread
    def scan(self, url, person, *, error=None):
        """Confirms a QR code, and returns the new app."""
        return self._registration.scan(url, person, error)

    def _post(self, app, message, *, direct=False, parts=1, sender_type="user", age=0):
        self._tenant.messages[message.id] = message
        mentions_bot = any(who == app.bot_id for who, _ in message.mentioned.values())
        in_group = {GROUP_MESSAGES, GROUP_MENTIONS} if mentions_bot else {GROUP_MESSAGES}
        if (
            app.scopes & ({DIRECT_MESSAGES} if direct else in_group)
            and message.chat_id not in app.removed_from
        ):
            age += self.rules.clock_behind
            event = message_event(message, direct=direct, sender_type=sender_type, age=age)
            self._raise(app, "im.message.receive_v1", message.id, parts, **event)
        return message.id

    def _raise(self, app, event_type, ack_id=None, parts=1, /, **fields):
        event = Event(ack_id or new_id("event"), app, envelope(app, event_type, fields), parts)
        self._link.events[event.id] = event
        if app.published and event_type in app.events and EVENTS[event_type] in (None, *app.scopes):
            self._link.raise_event(event)
        return event.id

    @_on_server_thread
    def raise_event(self, body, *, parts=1, app=None):
        """Delivers a whole envelope, or any bytes. Returns the id that its acks carry."""
        event = Event(new_id("raw"), app or self.app, body, parts)
        self._link.raise_event(event)
        return event.id

    # Faults of the link

    @_on_server_thread
    def redeliver(self, message_id):
        self._link.raise_event(self._link.events[message_id], again=True)

    @_on_server_thread
    def replay_under_new_id(self, message_id):
        event = self._link.events[message_id]
        body = copy.deepcopy(event.body)
        body["event"]["message"]["message_id"] = new_id("om")
        self._link.raise_event(Event(new_id("replay"), event.app, body))

    @_on_server_thread
    def change_event_ids(self):
        """From now on a redelivery has a new event id."""
        self._link.faults.new_event_ids = True

    @_on_server_thread
    def lose_acks(self, count=1):
        self._link.faults.acks_to_lose = count

    @_on_server_thread
    def duplicate_events(self, count=1):
        """Delivers the next events again after their good ack."""
        self._link.faults.duplicates = count

    @_on_server_thread
    async def close_connections(self):
        await asyncio.gather(*(connection.socket.close() for connection in self._link.connections))

    @_on_server_thread
    def abort_connections(self):
        for connection in self._link.connections:
            connection.transport.abort()

    @_on_server_thread
    def silence_connections(self):
        """The open connections stay open, but carry no more pongs or events."""
        for connection in self._link.connections:
            connection.silent = True

    @_on_server_thread
    def fail_discovery(self, how):
        """`how` is a code, "hang" or "html". It lasts until `heal`."""
        self._link.faults.discovery = how

    @_on_server_thread
    def refuse_upgrade(self, handshake_status=403):
        self._link.faults.upgrade = handshake_status

    # Faults of the REST API

    @_on_server_thread
    def fail(self, how, *calls, times=1):
        """Spoils the next `calls` (named as in `api_calls`; by default sends and replies).

        `how` is a code, "html" (a 502), "rubbish", or "lost_response" (the call takes effect first).
        """
        self._rest.faults.append(Fault(how, calls or ("send", "reply"), times))

    @_on_server_thread
    def revoke_tokens(self):
        self._rest.tokens.clear()

    @_on_server_thread
    def heal(self):
        """Ends every injected fault."""
        self._link.faults = LinkFaults()
        self._rest.faults.clear()

    # Observation

    @_on_server_thread
    def seen(self, chat_id):
        """Everything that a member sees in the chat and its topics, oldest first."""
        messages = self._tenant.messages.values()
        return [
            Seen.of(message) for message in messages if message.chat_id == chat_id and not message.recalled
        ]

    def answers(self, chat_id):
        """The part of `seen` that bots wrote."""
        return [message for message in self.seen(chat_id) if message.from_bot]

    @_on_server_thread
    def streaming(self):
        """The messages, in any chat, whose card is still streaming."""
        return [seen for seen in map(Seen.of, self._tenant.messages.values()) if seen.streaming]

    @_on_server_thread
    def acks(self, message_id=None):
        return [ack for ack in self._link.acks if message_id in (None, ack.id)]

    @_on_server_thread
    def undelivered(self):
        """How many events still wait for a connection, an ack or a redelivery."""
        return len(self._link.deliveries)

    @_on_server_thread
    def open_connections(self, app=None):
        return len(self._link.connections_of(app or self.app))

    @_on_server_thread
    def callers(self):
        """The address that each open connection came from."""
        return [each.transport.get_extra_info("peername")[0] for each in self._link.connections]

    @_on_server_thread
    def link_counts(self):
        """How many `discoveries`, `connections` and `pings` there have been."""
        return self._link.counts.copy()

    @_on_server_thread
    def api_calls(self):
        """Counts calls by their names in `Rest.routes`: send, reply, download, upload_file and so on."""
        return self._rest.calls.copy()

    @_on_server_thread
    def refusals(self):
        """Counts the error codes that it has answered with."""
        return self._rest.refusals.copy()
