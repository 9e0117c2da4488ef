"""Other people's words that a message carries: what it quotes, or forwards."""

from collections.abc import Sequence

from msgspec import Struct

from agw_actors.domain.messages import RemoteFile


class Cited(Struct, frozen=True):
    sender: str
    text: str
    remote_files: tuple[RemoteFile, ...] = ()
    depth: int = 0  # Within a forward that is itself forwarded.


def block_quote(cited: Sequence[Cited], characters: int) -> str:
    """In a block quote, the words mention nobody and are no command."""
    blocks = []
    for each in cited:
        if characters <= 0:
            blocks.append("> […]")
            break
        text = f"[{each.sender}] {each.text}".strip()
        lines = (text if len(text) <= characters else f"{text[:characters]} […]").splitlines()
        blocks.append("\n".join(f"{'> ' * (each.depth + 1)}{line}".rstrip() for line in lines))
        characters -= len(text)
    return "\n>\n".join(blocks)
