"""Puts a post in its chat, stepping down in form and in place until people see it."""

import logging

from agw_actors.channels.feishu import cards
from agw_actors.channels.feishu.api import Api, Outgoing
from agw_actors.channels.feishu.errors import CARD_REFUSED, TARGET_GONE, CallRefused
from agw_actors.domain.messages import Post

log = logging.getLogger(__name__)


class Posts:
    def __init__(self, api: Api) -> None:
        self._api = api

    async def send(self, post: Post) -> str:
        # Both forms have one uuid, so a retry that takes the other way still posts nothing new.
        try:
            return await self.place(post, Outgoing("interactive", cards.card(post), post.key))
        except CallRefused as refusal:
            if refusal.code not in CARD_REFUSED:
                raise
            log.warning("Sending plain text instead of a card. %s", refusal)
        return await self.place(post, Outgoing("text", cards.plain_text(post), post.key))

    async def edit(self, message_id: str, post: Post) -> None:
        await self._api.replace_message(message_id, cards.card(post))

    async def place(self, post: Post, message: Outgoing) -> str:
        """Under the message that asked, else in its topic, else in the chat."""
        in_topic = post.chat.topic_id is not None
        for target in dict.fromkeys(filter(None, (post.reply_to, post.chat.topic_root))):
            try:
                return await self._api.reply(target, message, in_topic=in_topic)
            except CallRefused as refusal:
                if refusal.code not in TARGET_GONE:
                    raise
        return await self._api.send(post.chat.chat_id, message)
