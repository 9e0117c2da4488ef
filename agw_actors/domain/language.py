"""Which language a room speaks."""

import re
from typing import Literal

Language = Literal["en", "zh"]

_NAMES_AND_CODE = re.compile(r"[@＠]\S+|`[^`]*`|https?://\S+")
_CHINESE = re.compile(r"[\u4e00-\u9fff]")
_SENTENCE = re.compile(r"(?:\b[A-Za-z']+,? ){3}[A-Za-z]")
_SAMPLE = 2_000


def has_chinese(text: str) -> bool:
    return _CHINESE.search(text) is not None


def language_of(text: str) -> Language | None:
    """None if the text does not tell: an "ok" in a Chinese group must not switch it to English."""
    prose = _NAMES_AND_CODE.sub(" ", text[:_SAMPLE])
    if has_chinese(prose):
        return "zh"
    return "en" if _SENTENCE.search(prose) else None
