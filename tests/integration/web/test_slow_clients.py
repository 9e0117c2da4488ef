import json

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect


def test_a_client_that_never_reads_holds_nobody_up_and_is_cut_off(site):
    site.ask("/quiet on")
    url = f"ws://127.0.0.1:{site.port}/ws?token={site.token}"
    # With one frame waiting, it stops reading from its connection.
    with connect(url, proxy=None, max_size=None, max_queue=1) as stalled, site.socket("default") as reader:
        stalled.send(json.dumps({"type": "subscribe"}))
        assert json.loads(stalled.recv(60))["type"] == "subscribed"
        for _ in range(60):
            reader.until("log", id=site.say("x" * 1_000_000))
        assert site.ask("@lead [[say still here]]") == [("lead", "still here")]
        with pytest.raises(ConnectionClosed):
            assert all(stalled.recv(60) for _ in range(1_000))
