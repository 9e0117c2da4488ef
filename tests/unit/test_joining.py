"""What is settled on a machine before Ray starts."""

import json
import socket

import pytest

from agw_actors.actors.agent.vault import Vault
from agw_actors.domain.changes import Span
from agw_actors.domain.errors import Conflict, Invalid, Unavailable
from agw_actors.runtime.certificates import issue, new_keys
from agw_actors.runtime.network import own_address
from agw_actors.runtime.seats import seat_as_guest, seat_as_head
from agw_actors.settings.home import Home
from agw_actors.settings.join_file import JoinFile, Keys
from tests.ports import free_port


@pytest.fixture
def home(tmp_path):
    (home := Home(tmp_path / "home")).create()
    return home


def test_the_keys_are_private_and_last_until_the_join_file_is_deleted(home, monkeypatch):
    monkeypatch.setattr("agw_actors.runtime.seats.check_ports", lambda first: None)
    first, second = (seat_as_head(home, "127.0.0.1", "", port).joining for port in (9000, 9200))
    assert (second.address, second.keys) == ("127.0.0.1:9200", first.keys)
    assert home.join_file.stat().st_mode & 0o077 == 0
    home.join_file.unlink()
    assert seat_as_head(home, "127.0.0.1", "", 9000).joining.keys.token != first.keys.token


def test_a_taken_port_a_foreign_address_and_a_silent_cluster_are_named(home):
    with (
        socket.create_server(("127.0.0.1", port := free_port())),
        pytest.raises(Conflict, match=f"port {port}"),
    ):
        seat_as_head(home, "127.0.0.1", "", port)
    with pytest.raises(Invalid, match="not one of this machine's"):
        own_address("192.0.2.7", "")
    with pytest.raises(Unavailable, match="does not answer"):
        seat_as_guest(home, f"127.0.0.1:{port}", None, 9000)
    with pytest.raises(Invalid, match="HOST:PORT"):
        seat_as_guest(home, "ray://127.0.0.1:10001", None, 9000)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_join_file_that_went_through_windows(home, encoding):
    (joining := JoinFile("10.0.0.5:9700", "agw", new_keys())).write(home.join_file)
    home.join_file.write_text(home.join_file.read_text(), encoding, newline="\r\n")
    assert JoinFile.read(home.join_file) == joining


def test_a_wrong_or_damaged_join_file(home):
    with pytest.raises(Invalid, match="no file"):
        JoinFile.read(home.join_file)
    home.join_file.write_text(json.dumps({"agents": []}))
    with pytest.raises(Invalid, match="not a join file"):
        JoinFile.read(home.join_file)
    with pytest.raises(Invalid, match="damaged"):
        issue(Keys("token", new_keys().authority, "cut off"), "10.0.0.5", home.ray)


async def test_an_undo_touches_nothing_on_a_node_that_only_has_the_same_path(home, tmp_path):
    (folder := tmp_path / "project").mkdir()
    studio = Vault(home, f"studio:{folder}")
    before = await studio.take()
    (folder / "new.txt").write_text("new")
    after = await studio.take()
    span = Span(wanted=before.id, held=after.id, change_sets=(1,))
    assert (await Vault(Home(tmp_path / "other"), f"studio:{folder}").revert(span)).error
    assert (folder / "new.txt").exists()
    assert not (await studio.revert(span)).error
    assert not (folder / "new.txt").exists()
