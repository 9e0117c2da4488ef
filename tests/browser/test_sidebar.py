import re

from playwright.sync_api import expect

from tests.simulators.feishu import FeishuSimulator


def test_a_new_task_has_its_own_url_and_leaves_the_list_when_deleted(tab, gateway):
    tab.button("New task").click()
    tab.page.keyboard.type("Spring launch\n")
    expect(tab.page.get_by_role("heading", name="Spring launch")).to_be_visible()
    [task] = [task for task in gateway.api("GET", "/api/tasks") if task["name"] == "Spring launch"]
    expect(tab.page).to_have_url(f"{gateway.url}/#/rooms/{task['id']}")

    gateway.api("DELETE", f"/api/tasks/{task['id']}")

    expect(tab.page.get_by_role("heading", name="There is no such room")).to_be_visible()
    expect(tab.rooms).not_to_contain_text("Spring launch")


def test_a_renamed_task_shows_its_new_name(tab, gateway, room):
    gateway.api("PUT", f"/api/tasks/{room}", name="Winter sale")

    expect(tab.current_room).to_contain_text("Winter sale")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Winter sale")


def test_agents_show_as_they_come_and_go(tab, gateway, model):
    gateway.api("POST", "/api/agents", name="idler", type="mock", endpoint=model.url, enabled=False)
    expect(tab.section("Agents")).to_contain_text(re.compile(r"idler\s*disabled"))

    gateway.api("DELETE", "/api/agents/idler")
    expect(tab.section("Agents")).not_to_contain_text("idler")


def test_a_feishu_chat_is_paired_with_the_code_on_the_page_and_shares_its_room(tab, gateway):
    with FeishuSimulator() as feishu:
        gateway.add_feishu(feishu)
        code = tab.section("Channels").get_by_text("/pair ")
        expect(code).to_be_visible()

        feishu.say("oc_team", "ou_mei", code.inner_text())
        expect(code).to_be_hidden()
        feishu.say("oc_team", "ou_mei", "@writer hello from Feishu")
        tab.rooms.get_by_role("link", name="oc_team").click()

        expect(tab.page.get_by_text("also shows on the chat platform")).to_be_visible()
        expect(tab.transcript).to_contain_text("@writer hello from Feishu")
        expect(tab.said_by("writer")).to_contain_text("hello from Feishu")
        gateway.api("DELETE", "/api/channels/feishu")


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

    tab.button("Rooms and agents").click()
    tab.rooms.get_by_role("link", name="Web group").click()

    expect(tab.rooms).to_be_hidden()
    expect(tab.page.get_by_role("heading", name="Web group")).to_be_visible()
    expect(tab.composer).to_be_in_viewport(ratio=1)
