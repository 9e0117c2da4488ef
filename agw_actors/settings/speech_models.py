"""The Vosk models that AGW can download, and where a home keeps them."""

from pathlib import Path
from typing import NamedTuple

from agw_actors.domain.language import Language
from agw_actors.settings.home import Home
from agw_actors.settings.voice import Asr


class SpeechModel(NamedTuple):
    name: str
    size: int  # This and the hash are those of its zip file.
    sha256: str

    @property
    def url(self) -> str:
        return f"https://alphacephei.com/vosk/models/{self.name}.zip"

    def folder(self, home: Home) -> Path:
        return home.path / "voice" / self.name


MODELS: dict[Language, SpeechModel] = {
    "zh": SpeechModel(
        "vosk-model-small-cn-0.22",
        43_898_754,
        "3af8b0e7e0f835ae9d414ce5df580237a3cfb08d586c9fbbb0f7ff29ad5b14ba",
    ),
    "en": SpeechModel(
        "vosk-model-small-en-us-0.15",
        41_205_931,
        "30f26242c4eb449f948e42cb302dd7a686cb29a3423a8367f99ff41780942498",
    ),
}


def chosen_model(asr: Asr, home: Home) -> Path:
    return Path(asr.model_path) if asr.model_path else MODELS[asr.language].folder(home)


def is_model(folder: Path) -> bool:
    """Older models have all their files at the top."""
    try:
        return (folder / "am/final.mdl").is_file() or (folder / "final.mdl").is_file()
    except OSError:
        return False


def not_a_model(folder: Path) -> str:
    return f"{folder} is not a Vosk model. Name the unpacked folder that holds am/final.mdl."
