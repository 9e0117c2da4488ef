"""Files that a platform keeps under AES, padded by PKCS #7."""

from collections.abc import Callable
from typing import Any

from cryptography.hazmat.primitives.ciphers import Cipher
from cryptography.hazmat.primitives.padding import PKCS7

from agw_actors.channels.protocol import SendError


def encrypted(data: bytes, cipher: Cipher[Any], *, block_bytes: int) -> bytes:
    encryptor, padding = cipher.encryptor(), PKCS7(8 * block_bytes).padder()
    sealed: bytes = encryptor.update(padding.update(data) + padding.finalize()) + encryptor.finalize()
    return sealed


def decrypted(sealed: bytes, cipher_of: Callable[[str], Cipher[Any]], key: str, *, block_bytes: int) -> bytes:
    """The key is as the platform writes it, and may be as wrong as the file."""
    try:
        decryptor, padding = cipher_of(key).decryptor(), PKCS7(8 * block_bytes).unpadder()
        return padding.update(decryptor.update(sealed) + decryptor.finalize()) + padding.finalize()
    except ValueError:
        raise SendError("it cannot be decrypted") from None
