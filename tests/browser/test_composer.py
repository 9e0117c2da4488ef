from playwright.sync_api import expect


def test_names_complete_by_keys(tab):
    tab.composer.press_sequentially("你好@")
    expect(tab.suggestions).to_have_text(["@coder", "@writer"])

    tab.composer.press("ArrowDown")
    tab.composer.press("Enter")
    expect(tab.composer).to_have_value("你好@writer ")

    tab.composer.press("Enter")
    expect(tab.said_by("writer")).to_contain_text("echo")


def test_commands_complete_by_mouse(tab):
    tab.composer.press_sequentially("/us")
    tab.suggestions.filter(has_text="/users").click()

    expect(tab.composer).to_have_value("/users ")
    expect(tab.composer).to_be_focused()


def test_enter_does_not_send_while_an_input_method_composes(tab):
    devtools = tab.page.context.new_cdp_session(tab.page)
    tab.composer.focus()

    devtools.send("Input.imeSetComposition", {"text": "nihao", "selectionStart": 5, "selectionEnd": 5})
    devtools.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    devtools.send("Input.insertText", {"text": "你好"})
    tab.composer.press("Enter")

    expect(tab.said_by("admin").get_by_role("paragraph")).to_have_text(["你好"])


def test_a_refused_message_shows_the_reason_and_stays_the_draft(tab, gateway):
    text = "more than ten bytes"
    gateway.api("PUT", "/api/config", limits={"message_bytes": 10})
    try:
        tab.say(text)
        expect(tab.alert).to_contain_text("the limit is 10")
    finally:
        gateway.api("PUT", "/api/config", limits={"message_bytes": 1_000_000})
    expect(tab.composer).to_have_value(text)

    tab.composer.press("Enter")

    expect(tab.said_by("coder")).to_contain_text(text)
    expect(tab.alert).to_have_count(0)
