from playwright.sync_api import expect

from tests.simulators.model import Reply, follow_cues, newest_message, text_of


def test_a_running_turn_is_steered_and_has_the_rooms_rules(tab, model):
    tab.button("Rules").click()
    tab.dialog.get_by_role("textbox").fill("Be brief.")
    tab.button("Save").click()
    expect(tab.transcript).to_contain_text("set this room's rules")
    tab.say("@writer a poem [[hold]]")
    model.wait_until_held()

    tab.button("Steer writer").click()
    tab.page.keyboard.type("make it rhyme")
    tab.page.keyboard.press("Enter")

    expect(tab.said_by("writer")).to_contain_text("/steer writer make it rhyme")
    assert "Be brief." in text_of(model.requests[-1]["messages"][0])
    tab.button("Rules").click()
    expect(tab.dialog.get_by_role("textbox")).to_have_value("Be brief.")


def test_a_plan_is_revised_and_started_and_a_redo_outdates_what_followed(tab, model, monkeypatch):
    # Cards and reviews repeat the goal, with its cues.
    monkeypatch.setattr(
        model, "script", lambda body: Reply("Done") if "goal:" in newest_message(body) else follow_cues(body)
    )
    plan = tab.section("This plan waits for your yes")
    tab.button("Confirm each plan before it starts").click()
    expect(tab.transcript).to_contain_text("waits for a yes")
    tab.say("[[say (at)writer one big step]]")
    expect(plan).to_contain_text("#1 writer one big step")
    tab.check_accessibility()

    tab.field("What should change?").fill("[[say (at)writer draft it]]")
    tab.button("Revise").click()
    expect(plan).to_contain_text("#1 writer draft it")
    expect(tab.board).to_contain_text("No cards yet")
    tab.button("Start").click()
    expect(tab.current_room).to_contain_text("done")
    expect(plan).to_be_hidden()

    tab.say("/card add @writer polish it (after #1)")
    expect(tab.cards("Completed")).to_have_count(2)
    tab.cards("Completed").first.click()
    tab.button("Redo").click()
    expect(tab.open_card).to_contain_text("replaced by")
    tab.button("Close").click()
    expect(tab.cards("Completed").first).to_contain_text("Out of date")
    tab.button("Dependency graph").click()
    expect(tab.cards("Dependency graph").first).to_contain_text("Out of date")
