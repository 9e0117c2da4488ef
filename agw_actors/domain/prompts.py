from typing import Literal

from msgspec import Struct


class Utterance(Struct, frozen=True):
    role: Literal["user", "assistant"]
    text: str


class Prompt(Struct, frozen=True, kw_only=True):
    """All that a backend is given for one turn."""

    briefing: str
    briefed: bool = False  # The session has had this very briefing already.
    history: tuple[Utterance, ...] = ()  # Only for a backend that keeps no sessions.
    text: str

    @property
    def text_with_briefing(self) -> str:
        """For a backend that has no place for a system prompt."""
        return self.text if self.briefed else f"{self.briefing}\n\n{self.text}"
