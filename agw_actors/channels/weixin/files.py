"""Images and files, which lie on WeChat's CDN under AES-128-ECB."""

import secrets
from base64 import b64decode, b64encode
from hashlib import md5
from urllib.parse import urlencode

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from agw_actors.channels.encryption import decrypted, encrypted
from agw_actors.channels.http import check_status
from agw_actors.channels.media import image_file, named_file
from agw_actors.channels.protocol import SendError
from agw_actors.channels.weixin.api import Api, Fields
from agw_actors.domain.messages import RemoteFile, storable
from agw_actors.domain.stream import File

_IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif")
_KEY_BYTES = 16
_UPLOAD_IMAGE, _UPLOAD_FILE = 1, 3
_IMAGE_ITEM, _FILE_ITEM = 2, 4
_NAMELESS = {"image_item": "", "file_item": "file", "video_item": "video.mp4"}


class Files:
    def __init__(self, api: Api, cdn_url: str) -> None:
        self._api = api
        self._cdn_url = cdn_url

    def remote_in(self, item: Fields, message_id: str) -> RemoteFile | None:
        for kind, fallback in _NAMELESS.items():
            if media := (content := item.get(kind) or {}).get("media"):
                query = urlencode({"encrypted_query_param": media.get("encrypt_query_param", "")})
                url = media.get("full_url") or f"{self._cdn_url}/download?{query}"
                key = content.get("aeskey") or _hexadecimal(media.get("aes_key", ""))
                name = storable(content.get("file_name") or fallback)
                return RemoteFile(message_id, f"{key} {url}", name, "file" if name else "image")
        return None

    async def download(self, remote: RemoteFile) -> File:
        key, _, url = remote.key.partition(" ")
        data = (await self._api.http.download(url)).data
        if key:  # Some images come as they are.
            data = decrypted(data, _cipher, key, block_bytes=_KEY_BYTES)
        return image_file(data) if remote.kind == "image" else named_file(remote.name, data)

    async def upload(self, file: File, person_id: str) -> Fields:
        """Returns the item that shows it in a message."""
        is_image = file.media_type in _IMAGE_TYPES
        key, file_key = secrets.token_hex(_KEY_BYTES), secrets.token_hex(_KEY_BYTES)
        sealed = encrypted(file.data, _cipher(key), block_bytes=_KEY_BYTES)
        place = await self._api.call(
            "getuploadurl",
            filekey=file_key,
            media_type=_UPLOAD_IMAGE if is_image else _UPLOAD_FILE,
            to_user_id=person_id,
            rawsize=len(file.data),
            rawfilemd5=md5(file.data, usedforsecurity=False).hexdigest(),
            filesize=len(sealed),
            no_need_thumb=True,
            aeskey=key,
        )
        query = urlencode({"encrypted_query_param": place.get("upload_param", ""), "filekey": file_key})
        url = place.get("upload_full_url") or f"{self._cdn_url}/upload?{query}"
        async with self._api.http.request("POST", url, data=sealed) as response:
            check_status(response, "the upload")
            if not (stored_as := response.headers.get("x-encrypted-param")):
                raise SendError("WeChat did not say where it has put the file")
        media = {
            "encrypt_query_param": stored_as,
            "aes_key": b64encode(key.encode()).decode(),
            "encrypt_type": 1,
        }
        if is_image:
            return {"type": _IMAGE_ITEM, "image_item": {"media": media, "mid_size": len(sealed)}}
        about = {"media": media, "file_name": file.name, "len": str(len(file.data))}
        return {"type": _FILE_ITEM, "file_item": about}


def _hexadecimal(encoded_key: str) -> str:
    """What is encoded is either the key, or its hexadecimal."""
    key = b64decode(encoded_key)
    return key.hex() if len(key) == _KEY_BYTES else key.decode()


def _cipher(key: str) -> Cipher[modes.ECB]:
    return Cipher(algorithms.AES(bytes.fromhex(key)), modes.ECB())
