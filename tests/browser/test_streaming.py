from playwright.sync_api import expect

from tests.peers.opencode import OpenCodeServer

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


def test_reasoning_is_folded(tab):
    tab.say("[[think let me see]] [[say done]]")
    reasoning = tab.said_by("coder").get_by_text("let me see")

    expect(tab.said_by("coder")).to_contain_text("done")
    expect(reasoning).to_be_hidden()
    tab.said_by("coder").get_by_text("Reasoning").click()
    expect(reasoning).to_be_visible()


def test_tool_steps_are_folded(tab, gateway, model):
    with OpenCodeServer(model) as server:
        settings = {"endpoint": server.url, "password": server.password, "model": server.model_name}
        gateway.add_agent("builder", "opencode", **settings)
        tab.say("@builder [[bash echo hello]]")
        expect(tab.said_by("builder")).to_contain_text("tool said: hello", timeout=90_000)
        gateway.api("DELETE", "/api/agents/builder")
    step = tab.said_by("builder").get_by_role("img", name="completed")

    expect(step).to_be_hidden()
    tab.said_by("builder").get_by_text("1 tool step").click()
    expect(step).to_be_visible()


def test_a_waiting_turn_shows_its_place_and_can_be_stopped(tab, gateway, model):
    gateway.say("@writer [[hold]]", gateway.new_room())
    model.wait_until_held()

    tab.say("@writer me too")
    expect(tab.preview_of("writer")).to_contain_text("Number 1 in the queue")
    tab.button("Stop writer").click()

    expect(tab.said_by("admin").last).to_contain_text("/cancel writer")
    expect(tab.previews).to_have_count(0)
    expect(tab.said_by("writer")).to_have_count(0)
