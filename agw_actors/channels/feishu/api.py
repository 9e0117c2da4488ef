"""The REST calls that AGW makes, written with the SDK's request builders."""

import json
from typing import Literal

from lark_oapi import BaseRequest, HttpMethod
from lark_oapi.api.application import v6 as application
from lark_oapi.api.cardkit import v1 as cardkit
from lark_oapi.api.im import v1 as im
from msgspec import Struct

from agw_actors.channels.feishu import replies
from agw_actors.channels.feishu.replies import Data
from agw_actors.channels.feishu.rest import Outcome, Rest
from agw_actors.channels.feishu.settings import FeishuSettings
from agw_actors.domain.stream import File
from agw_actors.domain.team import Vitals

_GRANTED = 1
_POSTING = ("POST /open-apis/im/v1/messages", "POST /open-apis/im/v1/messages/:message_id/reply")


class Outgoing(Struct, frozen=True):
    kind: Literal["interactive", "text", "image", "file"]
    content: str
    uuid: str  # For an hour, Feishu posts only the first message that it accepts with this.


class Api:
    def __init__(self, settings: FeishuSettings) -> None:
        self.rest = Rest(settings)
        self._app_id = settings.app_id

    def vitals(self) -> Vitals:
        troubles = self.rest.troubles
        blocking = [cause for endpoint, cause in troubles.items() if endpoint in _POSTING]
        return Vitals(
            self.rest.calls, trouble=next(iter(blocking or troubles.values()), ""), can_send=not blocking
        )

    async def bot_id(self) -> str:
        request = BaseRequest.builder().http_method(HttpMethod.GET).uri("/open-apis/bot/v3/info")
        return (await self.rest.call(request.build(), replies.BotInfo)).bot.open_id

    async def scopes(self) -> tuple[set[str], set[str]]:
        """Those that the tenant has granted, and all that the app asks for."""
        request = application.ListScopeRequest.builder()
        scopes = (await self.rest.call(request.build(), Data[replies.Scopes])).data.scopes
        return {s.scope_name for s in scopes if s.grant_status == _GRANTED}, {s.scope_name for s in scopes}

    async def application(self) -> replies.Application:
        request = application.GetApplicationRequest.builder().app_id(self._app_id).lang("en_us")
        return (await self.rest.call(request.build(), Data[replies.AboutApplication])).data.app

    async def published_events(self, version_id: str) -> set[str]:
        request = application.GetApplicationAppVersionRequest.builder().app_id(self._app_id).lang("en_us")
        about = await self.rest.call(request.version_id(version_id).build(), Data[replies.AboutVersion])
        return {event.event_type for event in about.data.app_version.event_infos or ()}

    async def chat_name(self, chat_id: str) -> str:
        request = im.GetChatRequest.builder().chat_id(chat_id)
        return (await self.rest.call(request.build(), Data[replies.Group])).data.name or ""

    async def message(self, message_id: str) -> list[replies.Message]:
        """With those that it holds, at any depth, if it is a forward."""
        request = im.GetMessageRequest.builder().message_id(message_id).with_sender_name(True)
        return (await self.rest.call(request.build(), Data[replies.Messages])).data.items

    async def send(self, chat_id: str, message: Outgoing) -> str:
        body = im.CreateMessageRequestBody.builder().receive_id(chat_id)
        body.msg_type(message.kind).content(message.content).uuid(message.uuid)
        id_type = "open_id" if chat_id.startswith("ou_") else "chat_id"  # A person's, for their direct chat.
        request = im.CreateMessageRequest.builder().receive_id_type(id_type).request_body(body.build())
        return (await self.rest.call(request.build(), Data[replies.Sent])).data.message_id

    async def reply(self, message_id: str, message: Outgoing, *, in_topic: bool) -> str:
        body = im.ReplyMessageRequestBody.builder().reply_in_thread(in_topic)
        body.msg_type(message.kind).content(message.content).uuid(message.uuid)
        request = im.ReplyMessageRequest.builder().message_id(message_id).request_body(body.build())
        return (await self.rest.call(request.build(), Data[replies.Sent])).data.message_id

    async def replace_message(self, message_id: str, card: str) -> None:
        body = im.PatchMessageRequestBody.builder().content(card)
        request = im.PatchMessageRequest.builder().message_id(message_id).request_body(body.build())
        await self.rest.call(request.build(), Outcome)

    async def download(self, message_id: str, key: str, resource_type: str) -> tuple[str, bytes]:
        request = im.GetMessageResourceRequest.builder().message_id(message_id).file_key(key)
        return await self.rest.download(request.type(resource_type).build())

    async def upload_image(self, image: File) -> str:
        body = im.CreateImageRequestBody.builder().image_type("message").image(("image", image.data))
        request = im.CreateImageRequest.builder().request_body(body.build())
        return (await self.rest.upload(request.build(), Data[replies.Image])).data.image_key

    async def upload_file(self, file: File) -> str:
        # A stream may be any file. As opus or mp4, it would need another kind of message.
        body = im.CreateFileRequestBody.builder().file_type("stream").file_name(file.name)
        request = im.CreateFileRequest.builder().request_body(body.file(("file", file.data)).build())
        return (await self.rest.upload(request.build(), Data[replies.File])).data.file_key

    async def create_card(self, card: str) -> str:
        body = cardkit.CreateCardRequestBody.builder().type("card_json").data(card)
        request = cardkit.CreateCardRequest.builder().request_body(body.build())
        return (await self.rest.call(request.build(), Data[replies.Card])).data.card_id

    async def stream_text(self, card_id: str, sequence: int, *, element_id: str, text: str) -> None:
        body = cardkit.ContentCardElementRequestBody.builder().content(text).sequence(sequence)
        request = cardkit.ContentCardElementRequest.builder().card_id(card_id).element_id(element_id)
        await self.rest.call(request.request_body(body.build()).build(), Outcome)

    async def end_streaming(self, card_id: str, sequence: int) -> None:
        settings = json.dumps({"config": {"streaming_mode": False}})
        body = cardkit.SettingsCardRequestBody.builder().settings(settings).sequence(sequence)
        request = cardkit.SettingsCardRequest.builder().card_id(card_id).request_body(body.build())
        await self.rest.call(request.build(), Outcome)

    async def replace_card(self, card_id: str, sequence: int, *, card: str) -> None:
        source = cardkit.Card.builder().type("card_json").data(card).build()
        body = cardkit.UpdateCardRequestBody.builder().card(source).sequence(sequence)
        request = cardkit.UpdateCardRequest.builder().card_id(card_id).request_body(body.build())
        await self.rest.call(request.build(), Outcome)
