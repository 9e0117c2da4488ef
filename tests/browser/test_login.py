from playwright.sync_api import expect

from tests.gateway import PASSWORD


def test_a_wrong_password_is_named_and_the_right_one_opens_the_web_group(visitor, gateway):
    visitor.expect_errors("status of 401")
    visitor.page.goto("/")

    visitor.log_in("a guess")
    expect(visitor.alert).to_have_text("Wrong password.")
    visitor.log_in()

    expect(visitor.indicator).to_have_text("Running")
    expect(visitor.page).to_have_url(f"{gateway.url}/#/rooms/default")


def test_logging_out_removes_the_cookie(tab):
    tab.button("Log out").click()

    expect(tab.button("Log in")).to_be_visible()
    assert tab.page.context.cookies() == []


def test_an_expired_cookie_leads_back_to_the_login(tab):
    tab.expect_errors("status of 401")
    tab.page.context.clear_cookies()

    tab.page.reload()

    expect(tab.page.get_by_text("Your login has ended")).to_be_visible()


def test_a_new_password_ends_the_login_but_keeps_the_draft(tab, gateway):
    tab.expect_errors("status of 401")
    tab.composer.fill("half a thought")

    gateway.api("PUT", "/api/config", admin={"password": PASSWORD})
    gateway.log_in()

    expect(tab.page.get_by_text("Your login has ended")).to_be_visible()
    tab.log_in()
    expect(tab.composer).to_have_value("half a thought")
