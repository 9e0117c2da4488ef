import re

import pytest
from playwright.sync_api import expect

from tests.gateway import Client, eventually
from tests.simulators.feishu import FeishuSimulator


@pytest.fixture
def link(gateway):
    """What a member of a Feishu group gets for `/web`."""
    with FeishuSimulator() as feishu:
        feishu.names |= {"ou_mo": "Mo", "oc_launch": "Launch"}
        gateway.api("PUT", "/api/config", api={"public_url": gateway.url})
        gateway.add_feishu(feishu, "members", allowed_chats=["oc_launch"])
        feishu.say("oc_launch", "ou_mo", "hello")
        eventually(lambda: feishu.answers("oc_launch"))
        feishu.say("oc_launch", "ou_mo", "/web")
        [sent] = eventually(lambda: feishu.answers("ou_mo"))
        yield re.search(r"http://[^)\s]+", sent.text)[0]
        gateway.api("DELETE", "/api/channels/members")


def test_a_member_has_their_chat_and_none_of_the_admins_views(visitor, link, gateway, room):
    visitor.page.goto(link)
    visitor.button("Log in").click()

    expect(visitor.title).to_have_text("members · Launch")
    expect(visitor.rooms.get_by_role("link")).to_have_count(1)
    visitor.say("@writer [[say a draft]]")
    expect(visitor.said_by("Mo").last).to_contain_text("@writer")
    expect(visitor.said_by("writer")).to_contain_text("a draft")
    visitor.check_accessibility()
    visitor.open("/settings")
    expect(visitor.title).to_have_text("members · Launch")
    visitor.say("/createtask Mo's task")
    expect(visitor.title).to_have_text("Mo's task")
    visitor.open(f"/rooms/{room}")
    expect(visitor.composer).to_have_count(0)

    visitor.expect_errors("status of 40[14]")
    [login] = gateway.api("GET", "/api/logins")
    gateway.api("DELETE", f"/api/logins/{login['id']}")
    expect(visitor.page.get_by_text("Your login has ended")).to_be_visible()
    visitor.page.goto(link)
    visitor.button("Log in").click()
    expect(visitor.alert).to_contain_text("This link has been used")


def test_a_token_is_shown_once_and_can_be_revoked(tab, gateway, room):
    tab.open("/settings/access")
    panel = tab.section("API tokens")
    panel.get_by_role("textbox").fill("nightly")
    panel.get_by_role("combobox").select_option(room)
    tab.button("Create token").click()

    script = Client(gateway.port)
    script.http.headers["Authorization"] = f"Bearer {panel.get_by_text('agw_').inner_text()}"
    assert [each["id"] for each in script.api("GET", "/api/rooms")] == [room]
    tab.confirm("Revoke")
    expect(panel.get_by_role("table")).to_have_count(0)
    assert script.http.get("/api/rooms").status_code == 401
