"""`agw voice download`, from a mirror on loopback."""

import hashlib
import json
import os
import signal
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from zipfile import ZipFile

import pytest
from typer.testing import CliRunner

from agw_actors.domain.errors import Refused
from agw_actors.settings.speech_models import MODELS, SpeechModel
from cli.commands.voice import app
from tests.gateway import AGW, eventually

NAME = MODELS["en"].name


def zipped(*names):
    with ZipFile(file := BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, name * 1_000)
    return file.getvalue()


ARCHIVE = zipped(f"{NAME}/am/final.mdl", f"{NAME}/conf/model.conf", "../../outside")


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        half = ARCHIVE[: len(ARCHIVE) // 2]
        bodies = {
            "/whole": ARCHIVE,
            "/cut": half,
            "/stalled": half,
            "/corrupt": ARCHIVE.replace(b"mdl", b"mdm"),
        }
        self.send_response(200 if self.path in bodies else 404)
        self.send_header("Content-Length", str(len(ARCHIVE)))
        self.end_headers()
        self.wfile.write(bodies.get(self.path, b""))
        if self.path == "/stalled":
            self.rfile.read()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def mirror():
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def download(home, mirror, monkeypatch):
    monkeypatch.setitem(MODELS, "en", SpeechModel(NAME, len(ARCHIVE), hashlib.sha256(ARCHIVE).hexdigest()))

    def run(path):
        arguments = ["en", "--url", mirror + path, "--home", str(home)]
        return CliRunner().invoke(app, arguments, catch_exceptions=False)

    return run


def installed(home):
    files = [path for path in (home / "voice").rglob("*") if path.is_file() and path.name != ".lock"]
    return sorted(str(path.relative_to(home / "voice")) for path in files)


def test_the_model_is_unpacked_chosen_and_not_fetched_twice(download, home):
    assert "kB" in download("/whole").stderr
    assert installed(home) == [f"{NAME}/am/final.mdl", f"{NAME}/conf/model.conf"]
    assert list(home.parent.rglob("outside")) == []
    assert json.loads((home / "config.json").read_text())["voice"] == {"asr": {"language": "en"}}
    assert download("/gone").stdout == f"The model is in {home}/voice/{NAME}.\n"


@pytest.mark.parametrize(
    ("path", "cause"), [("/cut", "Try again"), ("/corrupt", "SHA-256"), ("/gone", "404")]
)
def test_a_download_that_fails_says_why_and_leaves_nothing(download, home, path, cause):
    with pytest.raises(Refused, match=cause):
        download(path)
    assert installed(home) == []


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_download_leaves_no_model_and_the_next_works(download, home, mirror, stop):
    command = [AGW, "voice", "download", "en", "--url", f"{mirror}/stalled", "--home", home]
    with subprocess.Popen(command, env={"PATH": os.defpath}, preexec_fn=_heed_ctrl_c) as downloading:
        eventually(lambda: installed(home))
        with pytest.raises(Refused, match="Another"):
            download("/whole")
        downloading.send_signal(stop)
    assert installed(home) == [".download/model.zip"] * (stop == signal.SIGKILL)
    download("/whole")
    assert installed(home) == [f"{NAME}/am/final.mdl", f"{NAME}/conf/model.conf"]


def _heed_ctrl_c():
    """A test run in the background inherits a deaf ear for it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
