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
