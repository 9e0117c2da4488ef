import json

from playwright.sync_api import expect

from tests.gateway import PASSWORD


def test_a_saved_setting_applies_at_once_and_an_empty_field_restores_its_default(tab, gateway):
    tab.open("/settings")
    save = tab.section("General").get_by_role("button", name="Save")

    tab.field("Gateway name").fill("<b>研发部</b>")
    save.click()
    expect(tab.page.get_by_role("complementary")).to_contain_text("<b>研发部</b>")

    tab.field("Gateway name").fill("")
    save.click()
    expect(tab.field("Gateway name")).to_have_value("AGW")
    assert "name" not in json.loads((gateway.home / "config.json").read_text())


def test_the_page_says_when_a_setting_does_not_apply_yet(tab, gateway):
    tab.open("/settings")
    address = tab.section("Address")

    tab.field("Host").fill("localhost")
    tab.page.keyboard.press("Enter")
    expect(address).to_contain_text("It applies when AGW is started again.")

    tab.field("Port").fill("9999")
    tab.page.keyboard.press("Enter")
    expect(address).to_contain_text("A flag of agw up")
    gateway.api("PUT", "/api/config", api={"host": None, "port": None})


def test_a_wrong_limit_is_named_and_stays_in_its_field(tab):
    tab.expect_errors("status of 422")
    tab.open("/settings/limits")

    tab.field("Rounds").fill("0")
    tab.page.keyboard.press("Enter")

    expect(tab.alert).to_contain_text("limits.rounds")
    expect(tab.field("Rounds")).to_have_value("0")


def test_a_retention_period_is_set_only_after_a_question(tab, gateway):
    tab.open("/settings/retention")
    tab.page.get_by_role("spinbutton").first.fill("900")
    tab.page.keyboard.press("Enter")
    expect(tab.dialog).to_contain_text("erased for good")
    assert gateway.api("GET", "/api/config")["retention"]["days"] == 0

    tab.dialog.get_by_role("button", name="Save").click()

    expect(tab.page.get_by_text("Saved")).to_be_visible()
    assert gateway.api("GET", "/api/config")["retention"]["days"] == 900
    gateway.api("PUT", "/api/config", retention=None)


def test_a_new_password_ends_every_login_but_this_one(tab, gateway):
    tab.expect_errors("status of 401")
    tab.open("/settings/access")
    tab.field("New password").fill(PASSWORD)
    tab.field("Repeat it").fill("a slip")
    expect(tab.button("Change password")).to_be_disabled()

    tab.field("Repeat it").fill(PASSWORD)
    with tab.page.expect_websocket():
        tab.button("Change password").click()

    expect(tab.page.get_by_text("The password is changed.")).to_be_visible()
    assert gateway.http.get("/api/status").status_code == 401
    gateway.log_in()
    expect(tab.indicator).to_have_text("Running")


def test_a_form_that_is_sent_again_while_it_waits_does_not_reload_the_page(tab):
    tab.open("/settings/access")
    name = tab.section("API tokens").get_by_role("textbox")
    name.fill("impatient")
    tab.page.evaluate("() => { window.fetch = () => new Promise(() => {}) }")
    name.press("Enter")
    expect(tab.button("Create token")).to_have_attribute("aria-busy", "true")

    tab.page.evaluate("addEventListener('submit', (event) => { window.stays = event.defaultPrevented })")
    name.press("Enter")
    assert tab.page.evaluate("window.stays")
