from playwright.sync_api import expect

HOSTILE = """<script>window.ran = true</script>

<img src="/raw.png" onerror="window.ran = true"> <iframe src="/"></iframe>

[click](javascript:window.ran=true) ![chart]({url}/chart.png)"""


def test_scripts_and_images_stay_inert_whoever_writes_them(tab, gateway):
    requested = []
    tab.page.on("request", lambda request: requested.append(request.url))

    tab.say(f"[[say\n{HOSTILE.format(url=gateway.url)}\n]]")

    for bubble in (tab.said_by("admin"), tab.said_by("coder")):
        expect(bubble).to_contain_text("<script>window.ran = true</script>")
        expect(bubble.locator("script, img, iframe")).to_have_count(0)
        expect(tab.links_in(bubble)).to_have_text(["chart"])
        bubble.get_by_text("click").click()
    assert tab.page.evaluate("window.ran") is None
    assert [url for url in requested if url.endswith(".png")] == []


def test_tables_code_and_chinese_emphasis_are_rendered(tab):
    tab.say("[[say | a | b |\n|---|--:|\n| 1 | 2 |\n\n```\nx = <y>\n```\n\n**注意：**这里]]")

    answer = tab.said_by("coder")
    expect(answer.get_by_role("cell")).to_have_text(["1", "2"])
    expect(answer.locator("pre")).to_have_text("x = <y>")
    expect(answer.locator("strong")).to_have_text("注意：")


def test_code_is_highlighted_and_a_diff_is_coloured(tab):
    code, diff = "```python\nif x: print('<b>')\n```", "```\n@@ -1 +1 @@\n-old\n+new\n```"
    tab.say(f"{code}\n\n{diff}\n\n- [x] done [[say ok]]")

    bubble = tab.said_by("admin")
    expect(bubble.locator(".hljs-string")).to_have_text("'<b>'")
    expect(bubble.locator("[data-mark='+']")).to_have_text("+new")
    tab.check_accessibility()


def test_markdown_too_deep_to_parse_shows_as_it_was_written(tab):
    tab.expect_errors("Maximum call stack")

    tab.say(">" * 5_000 + " deep\n\n[[say still here]]")

    expect(tab.said_by("admin")).to_contain_text(">>> deep")
    expect(tab.said_by("coder")).to_contain_text("still here")
