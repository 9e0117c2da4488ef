"""The files that a turn changed, as a message lists them."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from agw_actors.domain import texts
from agw_actors.domain.language import Language

ChangeKind = Literal["edited", "deleted", "created"]
OutsideReason = Literal["ignored", "too_large", "unreadable", "special", "late"]

MOST_LISTED = 20


class FileChange(Struct, frozen=True):
    path: str
    kind: ChangeKind
    outside: OutsideReason | None = None  # Why no snapshot holds it. It then cannot be undone.


class Listing(Struct, frozen=True):
    turn_id: int
    files: tuple[FileChange, ...]  # The first few.
    total: int
    overlapped: bool = False  # Another turn was at work in that folder, so some may be its changes.


def listing_text(listing: Listing, language: Language) -> str:
    title = texts.CHANGED_FILES(language, count=listing.total, turn=listing.turn_id)
    parts = [title, file_lines(listing.files, listing.total, language)]
    return "\n\n".join(parts + [texts.MAY_BE_OTHERS(language)] * listing.overlapped)


def file_lines(files: Sequence[FileChange], total: int, language: Language, *, undone: bool = False) -> str:
    kinds = texts.UNDONE_KINDS if undone else texts.CHANGE_KINDS
    lines = [
        f"- {code_span(file.path)} {(texts.CHANGE_KINDS if file.outside else kinds)[file.kind](language)}"
        + (
            texts.OUTSIDE(language, reason=texts.OUTSIDE_REASONS[file.outside](language))
            if file.outside
            else ""
        )
        for file in files[:MOST_LISTED]
    ]
    return "\n".join(lines + [texts.MORE_FILES(language, count=total - len(lines))] * (total > len(lines)))


def code_span(text: str) -> str:
    """An agent names its files, and a name must not pass for AGW's words."""
    text = "".join(character if character.isprintable() else "�" for character in text)
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"
