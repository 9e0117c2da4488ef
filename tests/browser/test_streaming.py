from playwright.sync_api import expect

# The scripted model sends a quarter at a time. In JavaScript, the emoji is two units long.
QUARTERS = ["one🙂 ", "two🙂 ", "six🙂 ", "ten🙂."]
ANSWER = "".join(QUARTERS)


def test_two_agents_stream_at_once_and_their_answers_replace_the_previews(tab, model):
    tab.say(f"@coder @writer [[hold]] [[say {ANSWER}]]")

    for agent in ("coder", "writer"):
        expect(tab.preview_of(agent)).to_contain_text(QUARTERS[0].strip())
    model.release()

    for agent in ("coder", "writer"):
        expect(tab.said_by(agent)).to_contain_text(ANSWER)
    expect(tab.previews).to_have_count(0)
    expect(tab.said_by("admin")).to_have_count(1)


def test_a_reload_takes_the_stream_up_where_it_is(tab, model):
    tab.say(f"[[hold]] [[slow 0.5]] [[say {ANSWER}]]")
    expect(tab.preview_of("coder")).to_contain_text(QUARTERS[0].strip())

    tab.page.reload()
    expect(tab.preview_of("coder")).to_contain_text(QUARTERS[0].strip())
    model.release()

    expect(tab.preview_of("coder")).to_contain_text("".join(QUARTERS[:2]).strip())
    expect(tab.said_by("coder")).to_contain_text(ANSWER)
    expect(tab.previews).to_have_count(0)


def test_a_code_block_with_empty_lines_streams_as_one(tab):
    tab.say("[[hold]] [[say first\n\n```\na\n\nb\n\nc" + "." * 90 + "\n```]]")

    expect(tab.preview_of("coder").locator("pre")).to_contain_text(["a\n\nb\n\nc"])


def test_reasoning_is_folded(tab):
    tab.say("[[think let me see]] [[say done]]")
    reasoning = tab.said_by("coder").get_by_text("let me see")

    expect(tab.said_by("coder")).to_contain_text("done")
    expect(reasoning).to_be_hidden()
    tab.said_by("coder").get_by_text("Reasoning").click()
    expect(reasoning).to_be_visible()


def test_a_waiting_turn_shows_its_place_and_can_be_stopped(tab, gateway, model):
    gateway.say("@writer [[hold]]", gateway.new_room())
    model.wait_until_held()
    gateway.say("@writer next", ahead := gateway.new_room())

    tab.say("@writer me too")
    expect(tab.preview_of("writer")).to_contain_text("Number 2 in the queue")
    gateway.say("/cancel writer", ahead)
    expect(tab.preview_of("writer")).to_contain_text("Number 1 in the queue")
    tab.button("Stop writer").click()

    expect(tab.said_by("admin").last).to_contain_text("/cancel writer")
    expect(tab.previews).to_have_count(0)
    expect(tab.said_by("writer")).to_have_count(0)
