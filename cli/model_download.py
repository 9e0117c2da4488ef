"""Installing a speech model: whole and as published, or not at all."""

import hashlib
import shutil
from pathlib import Path
from zipfile import ZipFile

import httpx
from filelock import FileLock, Timeout
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn, TransferSpeedColumn

from agw_actors.domain.errors import Conflict, Invalid, Unavailable
from agw_actors.settings.disk import sync
from agw_actors.settings.speech_models import SpeechModel

_SILENCE_SECONDS = 30


def install(model: SpeechModel, url: str, folder: Path) -> None:
    """All work is done in a folder beside the model's, from which one rename puts it in place."""
    folder.parent.mkdir(exist_ok=True)
    workshop = folder.with_name(".download")
    try:
        with FileLock(folder.with_name(".lock"), blocking=False):
            shutil.rmtree(workshop, ignore_errors=True)  # A killed download leaves it behind.
            workshop.mkdir()
            try:
                _fetch(model, url, workshop / "model.zip")
                _unpack(workshop / "model.zip", workshop)
                shutil.rmtree(folder, ignore_errors=True)
                (workshop / model.name).rename(folder)
            finally:
                shutil.rmtree(workshop)
    except Timeout:
        raise Conflict("Another `agw voice download` is running on this home.") from None


def _fetch(model: SpeechModel, url: str, archive: Path) -> None:
    digest = hashlib.sha256()
    columns = (BarColumn(), DownloadColumn(), TransferSpeedColumn(), TimeRemainingColumn())
    try:
        with (
            httpx.stream("GET", url, follow_redirects=True, timeout=_SILENCE_SECONDS) as response,
            archive.open("wb") as file,
        ):
            if not response.is_success:
                raise Unavailable(f"The download failed: {url} answers HTTP {response.status_code}.")
            with Progress(model.name, *columns, console=Console(stderr=True)) as progress:
                bar = progress.add_task("", total=model.size)
                for chunk in response.iter_bytes():
                    digest.update(chunk)
                    progress.advance(bar, file.write(chunk))
                    if file.tell() > model.size:
                        break
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise Unavailable(
            f"The download from {url} failed: {str(error) or 'it timed out'}. "
            "Try again, or name a mirror with --url."
        ) from None
    if digest.hexdigest() != model.sha256:
        raise Invalid(f"What {url} sent is not {model.name}: its SHA-256 differs. Nothing was installed.")


def _unpack(archive: Path, folder: Path) -> None:
    """`ZipFile` keeps every name inside the folder, and makes no links."""
    with ZipFile(archive) as zipped:
        for member in zipped.infolist():
            # Or a power cut could leave the renamed folder with empty files.
            sync(zipped.extract(member, folder))
