"""The JSON frames of `/ws/asr`."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

SAMPLE_RATE = 16_000


class _Frame(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class AudioFormat(_Frame):
    """Before any audio, which is binary frames of 16-bit little-endian mono PCM."""

    type: Literal["config"]
    sample_rate: int = Field(SAMPLE_RATE, ge=8_000, le=48_000)


class Flush(_Frame):
    """Ends the utterance now. More audio may follow."""

    type: Literal["flush"]


class Words(_Frame):
    """A partial is a guess at the current utterance. A final settles it, at a pause or a flush."""

    type: Literal["partial", "final"]
    text: str
    flushed: bool = False


class DictationError(_Frame):
    """The last frame before the socket is closed."""

    type: Literal["error"] = "error"
    detail: str


ClientFrame = Annotated[AudioFormat | Flush, Field(discriminator="type")]
CLIENT_FRAME: TypeAdapter[ClientFrame] = TypeAdapter(ClientFrame)
