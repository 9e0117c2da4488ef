from pathlib import Path

import httpx

from tests.gateway import eventually


def test_the_dashboard_needs_its_token_and_shows_the_actors_by_name_and_state(gateway):
    gateway.api("POST", "/api/agents/lead/test")  # A call must not cost the actor its title.
    url = gateway.api("GET", "/api/status")["dashboard_url"]
    token = (gateway.home / "ray/.ray/auth_token").read_text()
    with httpx.Client(base_url=url, trust_env=False) as dashboard:
        assert dashboard.get("/logical/actors").status_code == 401
        dashboard.headers["Authorization"] = f"Bearer {token}"

        def alive():
            actors = dashboard.get("/logical/actors").json()["data"]["actors"].values()
            return {actor["name"]: actor for actor in actors if actor["state"] == "ALIVE"}

        assert {"ledger", "board", "agent:lead", "agent:韩素梅", "channel:feishu"} <= alive().keys()
        assert "agent:休假" not in alive()
        eventually(lambda: "(online, idle)" in str(alive()["agent:lead"].get("processStats")))


def test_the_ledger_is_called_on_a_socket_that_is_closed_to_other_users_as_rays_own_are(gateway):
    connections = gateway.process_titled("ray::LedgerActor").net_connections("unix")
    paths = [Path(each.laddr) for each in connections if each.laddr.endswith("ledger.sock")]
    assert len(paths) > 4  # Beside the listener, `agw up`, the web replica and the board: the agents.
    assert len(list(paths[0].parent.glob("session_latest/sockets/*"))) > 1
    assert paths[0].parent.parent.stat().st_mode & 0o777 == 0o700
