import pytest
from playwright.sync_api import expect

from tests.simulators.feishu import FeishuSimulator
from tests.simulators.weixin import WeixinSimulator


@pytest.fixture
def feishu(gateway):
    with FeishuSimulator() as feishu:
        yield feishu
        gateway.http.delete("/api/channels/feishu")


def test_a_scan_creates_the_channel_even_if_the_page_was_left(tab, gateway, feishu):
    tab.open("/new-channel/feishu")
    form = tab.section("Create a bot by QR code")
    form.get_by_text("More settings").click()
    form.get_by_label("Domain").fill(feishu.url)

    def show_code():
        tab.button("Show QR code").click()
        expect(tab.dialog.get_by_role("img", name="QR code")).to_be_visible(timeout=90_000)
        return tab.dialog.get_by_role("link").get_attribute("href")

    feishu.scan(show_code(), "ou_mei", error="access_denied")
    expect(tab.alert).to_contain_text("declined")
    tab.button("Close").click()
    address = show_code()
    tab.check_accessibility()
    tab.open("/channels")
    app = feishu.scan(address, "ou_mei")

    tab.link("feishu").click()
    expect(tab.field("App ID")).to_have_value(app.app_id)
    expect(tab.page.get_by_role("main").get_by_text("connected")).to_be_visible(timeout=90_000)
    tab.button("Test connection").click()
    expect(tab.page.get_by_text("The bot has all that it needs.")).to_be_visible()
    app.scopes.remove("im:resource")
    tab.button("Test connection").click()
    expect(tab.alert).to_contain_text("im:resource")
    tab.check_accessibility()

    tab.open("/settings/access")
    expect(tab.field("Owners")).to_have_value("ou_mei")
    tab.open("/channels/feishu")
    tab.confirm("Delete channel")
    expect(tab.page.get_by_text("No chat platform is connected")).to_be_visible()


def test_a_chat_is_paired_with_the_code_on_the_page_and_shares_its_room(tab, feishu):
    tab.open("/new-channel/feishu")
    form = tab.section("Connect a bot that you have")
    for label, value in {
        "App ID": feishu.app_id,
        "App Secret": feishu.app_secret,
        "Domain": feishu.url,
    }.items():
        form.get_by_label(label).fill(value)
    tab.button("Add channel").click()
    expect(tab.page.get_by_role("main").get_by_text("connected")).to_be_visible(timeout=90_000)
    code = tab.page.get_by_text("/pair ")

    feishu.say("oc_team", "ou_mei", code.inner_text())
    expect(code).to_be_hidden()
    feishu.say("oc_team", "ou_mei", "@writer hello from Feishu")
    tab.rooms.get_by_role("link", name="oc_team").click()

    expect(tab.page.get_by_text("also shows on the chat platform")).to_be_visible()
    expect(tab.said_by("writer")).to_contain_text("hello from Feishu")

    feishu.say("oc_team", "ou_mei", "/quiet on")
    regretted = feishu.say("oc_team", "ou_mei", "my password is swordfish")
    expect(tab.transcript).to_contain_text("swordfish")
    feishu.recall(regretted)
    expect(tab.transcript).not_to_contain_text("swordfish")


def test_a_scan_may_ask_for_the_number_on_the_phone(tab, gateway):
    with WeixinSimulator() as weixin:
        weixin.scan("mei@im.wechat", number="42")
        tab.open("/new-channel/weixin")
        form = tab.section("Create a bot by QR code")
        form.get_by_text("More settings").click()
        form.get_by_label("Address", exact=True).fill(weixin.url)
        tab.button("Show QR code").click()
        tab.dialog.get_by_label("The number that your phone shows").fill("42")
        tab.check_accessibility()
        tab.button("Confirm").click()
        expect(tab.field("Bot ID")).to_have_value(weixin.bot_id)
        gateway.api("DELETE", "/api/channels/weixin")
