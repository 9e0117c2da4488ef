"""The settings of speech in (ASR) and speech out (TTS)."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, field_validator

from agw_actors.domain.language import Language
from agw_actors.settings.section import Section

VoiceName = Annotated[str, Field(pattern=r"^[a-z]{2,3}-[A-Z]{2}(-[a-z]{1,20})?-[A-Za-z]{1,40}Neural$")]
Rate = Annotated[float, Field(ge=0.5, le=2, description="How fast it speaks; 1 is the voice's own pace.")]


class Asr(Section):
    language: Language = Field("zh", description="Which of the downloaded models listens.")
    model_path: str = Field("", description="The folder of any Vosk model, to use instead.")
    voice_notes: bool = Field(True, description="Whether the voice notes of chats are transcribed.")
    longest_seconds: int = Field(600, ge=1, le=3_600, description="The longest dictation or voice note.")
    most_dictations: int = Field(8, ge=1, le=100, description="How many people may dictate at once.")

    @field_validator("model_path")
    @classmethod
    def _is_absolute(cls, path: str) -> str:
        if (path := path.strip()) and not Path(path).is_absolute():
            raise ValueError("must be a full path, starting with /")
        return path


class Tts(Section):
    enabled: bool = Field(False, description="Whether text may be sent to Microsoft, to be spoken.")
    voice: VoiceName = Field("zh-CN-XiaoxiaoNeural", description="For agents with no voice of their own.")
    rate: Rate = 1
    agent_voices: dict[str, VoiceName] = Field({}, description="By the agent's name.")
    service_url: str = Field(
        "", pattern=r"^(wss?://[^\s?#@]+)?$", description="A relay to use instead of Microsoft's address."
    )


class Voice(Section):
    enabled: bool = Field(True, description="Whether there is any speech, in or out.")
    asr: Asr = Asr()
    tts: Tts = Tts()
