from playwright.sync_api import expect


def test_a_restart_of_the_gateway_loses_and_doubles_nothing(tab, gateway, model, room):
    tab.expect_errors("ERR_CONNECTION|ERR_EMPTY_RESPONSE|WebSocket connection|status of 503")
    tab.say("@coder before")
    expect(tab.said_by("coder")).to_have_count(1)
    tab.say("@writer during [[hold]]")
    model.wait_until_held()

    gateway.kill()
    expect(tab.indicator).to_have_text("Connecting")
    expect(tab.indicator).to_have_text("Offline")
    tab.say("@coder while away")
    expect(tab.preview_of("admin")).to_contain_text("Sending")
    gateway.start()
    expect(tab.indicator).to_have_text("Running")
    model.wait_until_held()
    model.release()

    expect(tab.said_by("coder")).to_contain_text(["before", "while away"])
    expect(tab.said_by("writer")).to_contain_text("during")
    expect(tab.previews).to_have_count(0)
    expect(tab.said_by("admin")).to_have_count(3)
    expect(tab.transcript.get_by_role("article")).to_have_count(len(gateway.messages(room)))


def test_a_message_whose_acknowledgement_was_lost_is_stored_once(tab, gateway, room):
    sockets = []

    def relay(socket):
        sockets.append((socket, socket.connect_to_server()))

    tab.page.route_web_socket("**/ws", relay)
    tab.page.reload()
    expect(tab.transcript).to_be_visible()
    [(to_page, to_gateway)] = sockets
    # Every frame is lost, and once the answer is stored, so is the socket.
    to_gateway.on_message(lambda frame: "request_ended" in frame and to_page.close())

    tab.say("just once")

    expect(tab.said_by("coder")).to_contain_text("just once")
    expect(tab.previews).to_have_count(0)
    expect(tab.said_by("admin")).to_have_count(1)
    assert [message["sender"] for message in gateway.messages(room)] == ["admin", "coder"]


def test_a_reload_keeps_the_draft_and_sends_what_was_unsent(tab, gateway, room):
    is_deaf = True

    def relay(socket):
        to_gateway = socket.connect_to_server()
        socket.on_message(lambda frame: (is_deaf and '"chat"' in frame) or to_gateway.send(frame))

    tab.page.route_web_socket("**/ws", relay)
    tab.page.reload()
    tab.say("on its way")
    expect(tab.preview_of("admin")).to_contain_text("Sending")
    tab.composer.fill("half a thought")
    assert gateway.messages(room) == []

    is_deaf = False
    tab.page.reload()

    expect(tab.said_by("coder")).to_contain_text("on its way")
    expect(tab.said_by("admin")).to_have_count(1)
    expect(tab.composer).to_have_value("half a thought")
