from pathlib import Path

from playwright.sync_api import expect

from tests.gateway import PIXEL

DELIVER = """(target, [type, name, text]) => {
    const data = new DataTransfer();
    data.items.add(new File([text], name, {type: "text/plain"}));
    const how = {bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data};
    target.dispatchEvent(type === "paste" ? new ClipboardEvent(type, how) : new DragEvent(type, how));
}"""


def choose(tab, name, media_type, data):
    with tab.page.expect_file_chooser() as chooser:
        tab.button("Attach files").click()
    chooser.value.set_files({"name": name, "mimeType": media_type, "buffer": data})


def test_chosen_pasted_and_dropped_files_reach_the_agent(tab, model):
    choose(tab, "截图.png", "image/png", PIXEL)
    tab.composer.evaluate(DELIVER, ["paste", "pasted.txt", "from the clipboard"])
    tab.transcript.evaluate(DELIVER, ["drop", "dropped.txt", "from the desktop"])
    tab.transcript.evaluate(DELIVER, ["drop", "regretted.txt", "a secret"])
    tab.button("Remove regretted.txt").click()

    tab.say("look")

    expect(tab.said_by("coder")).to_be_visible()
    expect(tab.links_in(tab.said_by("admin"))).to_contain_text(["截图.png", "pasted.txt", "dropped.txt"])
    expect(tab.said_by("admin").locator("img")).to_have_js_property("naturalWidth", 1)
    prompt = str(model.requests[-1])
    assert [word in prompt for word in ("image/png", "the clipboard", "the desktop", "a secret")] == [
        True,
        True,
        True,
        False,
    ]
    tab.check_accessibility()


def test_an_uploaded_page_is_only_ever_a_download(tab):
    script = b'<svg xmlns="http://www.w3.org/2000/svg"><script>window.ran = true</script></svg>'
    choose(tab, "logo.svg", "image/svg+xml", script)
    tab.button("Send").click()

    with tab.page.expect_download() as download:
        tab.links_in(tab.said_by("admin")).click()

    assert (download.value.suggested_filename, Path(download.value.path()).read_bytes()) == (
        "logo.svg",
        script,
    )
    expect(tab.said_by("admin").locator("img")).to_have_count(0)


def test_a_file_that_is_refused_says_why_and_holds_the_message_back(tab):
    tab.expect_errors("status of 422")
    tab.composer.fill("see the file")

    tab.transcript.evaluate(DELIVER, ["drop", "nothing.txt", ""])

    expect(tab.alert).to_have_text("nothing.txt is empty.")
    expect(tab.button("Send")).to_be_disabled()
    tab.button("Remove nothing.txt").click()
    expect(tab.button("Send")).to_be_enabled()
