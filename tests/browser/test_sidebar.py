import re

from playwright.sync_api import expect


def test_a_new_task_has_its_own_url_and_leaves_the_list_when_deleted(tab, gateway):
    tab.button("New task").click()
    tab.page.keyboard.type("Spring launch\n")
    expect(tab.page.get_by_role("heading", name="Spring launch")).to_be_visible()
    [task] = [task for task in gateway.api("GET", "/api/tasks") if task["name"] == "Spring launch"]
    expect(tab.page).to_have_url(f"{gateway.url}/#/rooms/{task['id']}")

    tab.confirm("Delete task")

    expect(tab.page.get_by_role("heading", name="“Spring launch” was deleted")).to_be_visible()
    expect(tab.rooms).not_to_contain_text("Spring launch")
    tab.button("Restore").click()
    expect(tab.current_room).to_contain_text("Spring launch")


def test_a_renamed_task_shows_its_new_name(tab):
    tab.button("Rename task").click()
    tab.field("Task name").fill("Winter sale")
    tab.page.keyboard.press("Enter")

    expect(tab.current_room).to_contain_text("Winter sale")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Winter sale")


def test_agents_show_as_they_come_and_go(tab, gateway, model):
    gateway.api("POST", "/api/agents", name="idler", type="mock", endpoint=model.url, enabled=False)
    expect(tab.section("Team")).to_contain_text(re.compile(r"idler\s*disabled"))

    gateway.api("DELETE", "/api/agents/idler")
    expect(tab.section("Team")).not_to_contain_text("idler")


def test_a_room_that_was_written_in_is_marked_until_it_is_opened(tab, gateway):
    other = gateway.api("POST", "/api/tasks", name="Elsewhere")["id"]
    link = tab.rooms.get_by_role("link", name="Elsewhere")

    gateway.ask("@writer news", other)

    expect(link).to_contain_text("new")
    expect(tab.current_room).not_to_contain_text("new")
    link.click()
    expect(link).not_to_contain_text("new")


def test_any_place_is_reached_by_keys(tab):
    tab.page.keyboard.press("Control+k")
    tab.page.keyboard.type("writ")
    expect(tab.suggestions).to_have_text(["writer"])
    tab.check_accessibility()
    tab.page.keyboard.press("Enter")

    expect(tab.title).to_have_text("writer")


def test_theme_and_language_survive_a_reload(tab):
    expect(tab.page.locator("html")).to_have_css("color-scheme", "dark")
    tab.button("Switch to the light theme").click()
    tab.button("中文").click()

    tab.page.reload()

    expect(tab.indicator).to_have_text("运行中")
    expect(tab.page.locator("html")).to_have_css("color-scheme", "light")


def test_on_a_phone_the_rooms_are_in_a_drawer(tab):
    tab.page.set_viewport_size({"width": 375, "height": 700})
    expect(tab.rooms).to_be_hidden()

    tab.button("Menu").click()
    tab.rooms.get_by_role("link", name="Web group").click()

    expect(tab.rooms).to_be_hidden()
    expect(tab.page.get_by_role("heading", name="Web group")).to_be_visible()
    expect(tab.composer).to_be_in_viewport(ratio=1)
