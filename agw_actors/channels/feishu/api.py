"""The REST calls that AGW makes, written with the SDK's request builders."""

import json
from typing import Literal

from lark_oapi import BaseRequest, HttpMethod
from lark_oapi.api.cardkit import v1 as cardkit
from lark_oapi.api.im import v1 as im
from msgspec import Struct

from agw_actors.channels.feishu.rest import Outcome, Rest
from agw_actors.channels.feishu.settings import FeishuSettings
from agw_actors.domain.stream import File


class Outgoing(Struct, frozen=True):
    kind: Literal["interactive", "text", "image", "file"]
    content: str
    uuid: str  # For an hour, Feishu posts only the first message that it accepts with this.


class _Bot(Struct):
    open_id: str


class _BotInfo(Struct):
    bot: _Bot


class _Message(Struct):
    message_id: str


class _Sent(Struct):
    data: _Message


class _Card(Struct):
    card_id: str


class _Created(Struct):
    data: _Card


class _Image(Struct):
    image_key: str


class _ImageUploaded(Struct):
    data: _Image


class _File(Struct):
    file_key: str


class _FileUploaded(Struct):
    data: _File


class Api:
    def __init__(self, settings: FeishuSettings) -> None:
        self._rest = Rest(settings)

    async def bot_id(self) -> str:
        request = BaseRequest.builder().http_method(HttpMethod.GET).uri("/open-apis/bot/v3/info")
        return (await self._rest.call(request.build(), _BotInfo)).bot.open_id

    async def send(self, chat_id: str, message: Outgoing) -> str:
        body = im.CreateMessageRequestBody.builder().receive_id(chat_id)
        body.msg_type(message.kind).content(message.content).uuid(message.uuid)
        request = im.CreateMessageRequest.builder().receive_id_type("chat_id").request_body(body.build())
        return (await self._rest.call(request.build(), _Sent)).data.message_id

    async def reply(self, message_id: str, message: Outgoing, *, in_topic: bool) -> str:
        body = im.ReplyMessageRequestBody.builder().reply_in_thread(in_topic)
        body.msg_type(message.kind).content(message.content).uuid(message.uuid)
        request = im.ReplyMessageRequest.builder().message_id(message_id).request_body(body.build())
        return (await self._rest.call(request.build(), _Sent)).data.message_id

    async def replace_message(self, message_id: str, card: str) -> None:
        body = im.PatchMessageRequestBody.builder().content(card)
        request = im.PatchMessageRequest.builder().message_id(message_id).request_body(body.build())
        await self._rest.call(request.build(), Outcome)

    async def download(self, message_id: str, key: str, resource_type: str) -> tuple[str, bytes]:
        request = im.GetMessageResourceRequest.builder().message_id(message_id).file_key(key)
        return await self._rest.download(request.type(resource_type).build())

    async def upload_image(self, image: File) -> str:
        body = im.CreateImageRequestBody.builder().image_type("message").image(("image", image.data))
        request = im.CreateImageRequest.builder().request_body(body.build())
        return (await self._rest.upload(request.build(), _ImageUploaded)).data.image_key

    async def upload_file(self, file: File) -> str:
        # A stream may be any file. As opus or mp4, it would need another kind of message.
        body = im.CreateFileRequestBody.builder().file_type("stream").file_name(file.name)
        request = im.CreateFileRequest.builder().request_body(body.file(("file", file.data)).build())
        return (await self._rest.upload(request.build(), _FileUploaded)).data.file_key

    async def create_card(self, card: str) -> str:
        body = cardkit.CreateCardRequestBody.builder().type("card_json").data(card)
        request = cardkit.CreateCardRequest.builder().request_body(body.build())
        return (await self._rest.call(request.build(), _Created)).data.card_id

    async def stream_text(self, card_id: str, sequence: int, *, element_id: str, text: str) -> None:
        body = cardkit.ContentCardElementRequestBody.builder().content(text).sequence(sequence)
        request = cardkit.ContentCardElementRequest.builder().card_id(card_id).element_id(element_id)
        await self._rest.call(request.request_body(body.build()).build(), Outcome)

    async def end_streaming(self, card_id: str, sequence: int) -> None:
        settings = json.dumps({"config": {"streaming_mode": False}})
        body = cardkit.SettingsCardRequestBody.builder().settings(settings).sequence(sequence)
        request = cardkit.SettingsCardRequest.builder().card_id(card_id).request_body(body.build())
        await self._rest.call(request.build(), Outcome)

    async def replace_card(self, card_id: str, sequence: int, *, card: str) -> None:
        source = cardkit.Card.builder().type("card_json").data(card).build()
        body = cardkit.UpdateCardRequestBody.builder().card(source).sequence(sequence)
        request = cardkit.UpdateCardRequest.builder().card_id(card_id).request_body(body.build())
        await self._rest.call(request.build(), Outcome)
