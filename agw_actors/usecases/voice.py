"""Whether voice can work. The ledger tells, because it is the process beside the home folder."""

from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from msgspec import Struct

from agw_actors.domain.errors import Conflict
from agw_actors.settings.speech_models import chosen_model, is_model, not_a_model
from agw_actors.settings.voice import Voice
from agw_actors.usecases.transaction import Transaction

Reason = Literal["voice_off", "no_extra", "no_model", "not_a_model", "tts_off"]


class Obstacle(Struct, frozen=True):
    reason: Reason
    detail: str  # What to do about it.

    def refusal(self) -> Conflict:
        return Conflict(self.detail)


class VoiceHealth(Struct, frozen=True):
    settings: Voice
    model: Path
    asr_obstacle: Obstacle | None
    tts_obstacle: Obstacle | None


_VOICE_OFF = Obstacle("voice_off", "Voice is off, by `--no-voice` or the setting voice.enabled.")
_NO_EXTRA = Obstacle("no_extra", "Voice is not installed. In AGW's folder, run `pip install '.[voice]'`.")
_TTS_OFF = Obstacle(
    "tts_off", "Speech output is off, because it sends the text to Microsoft. voice.tts.enabled turns it on."
)


def voice_health(tx: Transaction) -> VoiceHealth:
    """Loads nothing, and starts nothing."""
    voice = tx.gateway.config.voice
    model = chosen_model(voice.asr, tx.gateway.config_file.home)
    if not voice.enabled:
        return VoiceHealth(voice, model, _VOICE_OFF, _VOICE_OFF)
    return VoiceHealth(
        voice,
        model,
        asr_obstacle=_missing("vosk", "av") or _model_obstacle(voice, model),
        tts_obstacle=_missing("edge_tts") or (None if voice.tts.enabled else _TTS_OFF),
    )


def _missing(*packages: str) -> Obstacle | None:
    return None if all(map(find_spec, packages)) else _NO_EXTRA


def _model_obstacle(voice: Voice, model: Path) -> Obstacle | None:
    if is_model(model):
        return None
    if voice.asr.model_path:
        return Obstacle("not_a_model", not_a_model(model))
    return Obstacle("no_model", f"There is no speech model. Run `agw voice download {voice.asr.language}`.")
