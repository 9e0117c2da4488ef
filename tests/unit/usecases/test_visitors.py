"""Tokens and members on the web have the rights of one rule."""

import pytest

from agw_actors.domain.errors import Conflict, Forbidden, Invalid, NotFound, TooFast, TooLarge
from agw_actors.domain.messages import Chat, Inbound, Person
from agw_actors.domain.reviews import Review
from agw_actors.domain.rooms import room_id_of
from agw_actors.domain.visitors import digest_of
from agw_actors.usecases import logins, tokens, web_actions
from agw_actors.usecases.accept import accept_message
from agw_actors.usecases.question_answers import answer_from_web
from agw_actors.usecases.views import request_result
from tests.desk import GROUP, MEMBER, OTHER, OWNER
from tests.unit.usecases.visiting import HERE, ask_for_link, holder, log_in, new_token, write

ELSEWHERE = Chat("feishu", "oc_elsewhere")


@pytest.fixture
def desk(new_desk):
    desk = new_desk(on_disk=True, settings={"api": {"public_url": "https://agw.example.com"}})
    desk.say("/allow", ELSEWHERE)
    return desk


def task_of(desk, chat, name, person=OWNER):
    desk.say(f"/createtask {name}", chat, person)
    desk.say("/switchtask", chat, person)
    return desk.run(lambda tx: next(room.id for room in tx.store.rooms if room.name == name))


def test_the_link_goes_to_its_person_alone_and_into_no_transcript(desk):
    post, code = ask_for_link(desk)
    assert post.chat == Chat("feishu", MEMBER.id, is_group=False)
    assert f"https://agw.example.com/#/join/{code}" in post.text
    assert "direct chat" in desk.notices(GROUP)[-1]
    desk.deliver()
    assert code not in str([desk.sql(f"FROM {table}") for table in ("messages", "logins", "outbox")])


def test_a_link_works_once_and_not_for_long(desk):
    code, late = (digest_of(ask_for_link(desk)[1]) for _ in range(2))
    assert desk.run(logins.use_login_code, code, "first") == desk.run(logins.use_login_code, code, "first")
    with pytest.raises(NotFound, match="has been used"):
        desk.run(logins.use_login_code, code, "second")
    desk.wait(601)
    with pytest.raises(NotFound):
        desk.run(logins.use_login_code, late, "third")


def test_web_needs_a_public_address(desk):
    desk.configure(api={"public_url": ""})
    assert "api.public_url" in desk.replies("/web", GROUP, MEMBER)[0]


def test_a_login_cannot_renew_itself(desk):
    member = log_in(desk)
    desk.say("/schedule in 5 minutes /web", GROUP, MEMBER)
    desk.deliver()
    write(desk, member, HERE, "/web")
    desk.wait(301)
    assert [notice for notice in desk.notices(GROUP) if "works in a chat" in notice] == desk.notices(GROUP)[
        -2:
    ]
    assert not any("/join/" in each.post.text for each in desk.outbox())


@pytest.mark.parametrize("ending", ["/disallow", "/web off", "a day"])
def test_a_login_survives_a_restart_until_it_ends(desk, ending):
    member = log_in(desk)
    desk.restart()
    assert holder(desk, "secret") == member
    if ending == "a day":
        desk.wait(86_401)
    else:
        desk.say(ending, GROUP, MEMBER if "web" in ending else OWNER)
    assert holder(desk, "secret") is None


def test_a_member_has_the_rooms_of_the_chats_where_they_asked(desk):
    topic = Chat("feishu", GROUP.chat_id, topic_id="omt_1")
    desk.say("hello", topic, MEMBER)
    ours, theirs = task_of(desk, GROUP, "ours"), task_of(desk, ELSEWHERE, "theirs")
    of_the_web = desk.new_task()
    own_rooms = {HERE, room_id_of(topic), ours}
    assert set(log_in(desk).rooms) == own_rooms
    assert set(log_in(desk, OWNER, secret="owner's").rooms) == own_rooms | {theirs, of_the_web}
    log_in(desk, MEMBER, ELSEWHERE, secret="in another browser")
    member = holder(desk, "secret")
    assert set(member.rooms) == own_rooms | {room_id_of(ELSEWHERE), theirs}
    assert (member.in_room(ours).home, member.in_room(theirs).home) == (GROUP, ELSEWHERE)


def test_the_ledger_itself_refuses_another_room(desk):
    inbound = Inbound(id="1", where="default", sender=MEMBER, text="hello")
    with pytest.raises(NotFound, match="no room"):
        desk.run(accept_message, inbound, member_of=GROUP)


def test_what_a_member_writes_on_the_web_has_their_name_and_rights(desk):
    desk.add_agent("shell", type="acp", command="a-program")
    member = log_in(desk)
    desk.deliver()
    write(desk, member, HERE, "@shell hello")
    echo, refusal = (each.post for each in desk.outbox())
    assert (echo.chat, echo.author, echo.text) == (GROUP, "Mo", "@shell hello")
    assert "only owners" in refusal.text
    write(desk, member, HERE, "/allow shell")
    desk.say("@coder work", GROUP, OTHER)
    write(desk, member, HERE, "/cancel coder")
    assert desk.working() == ["coder"]
    assert "Only an owner" in desk.notices(GROUP)[-2]


def test_a_task_that_a_member_makes_on_the_web_is_their_chats(desk):
    member, others = log_in(desk), task_of(desk, GROUP, "Otto's", OTHER)
    desk.run(web_actions.create_task, "task-new", "new", "", member.asker)
    assert "**new**" in desk.replies("/tasks", GROUP, OTHER)[0]
    assert "**new**" not in desk.replies("/tasks", ELSEWHERE, OTHER)[0]
    for change, arguments in ((web_actions.delete_task, ()), (web_actions.rename_task, ("mine",))):
        with pytest.raises(Forbidden):
            desk.run(change, member.asker, others, *arguments)
    with pytest.raises(Invalid, match="owner"):
        desk.run(web_actions.act_on_task, "1", member.asker, others, "/pausetask", web_actions.pause_task)
    desk.run(web_actions.delete_task, member.asker, "task-new")


def test_high_risk_from_the_web_calls_an_owner_in_the_chat(desk):
    task = task_of(desk, GROUP, "ours")
    write(desk, member := log_in(desk), task, "@coder go")
    desk.ask("coder", review=Review("high"))
    assert (desk.outbox()[-1].post.chat, desk.outbox()[-1].post.mentions.id) == (GROUP, OWNER.id)
    with pytest.raises(Forbidden, match="owner"):
        desk.run(answer_from_web, "1", "approve", member)


def test_a_tokens_approval_goes_to_the_owners_in_private(desk):
    desk.deliver()
    write(desk, script := new_token(desk), "default", "@coder release")
    desk.ask("coder")
    [post] = (each.post for each in desk.outbox())
    assert post.chat == Chat("feishu", OWNER.id, is_group=False)
    assert post.buttons
    with pytest.raises(Forbidden, match="owner"):
        desk.run(answer_from_web, "1", "approve", script)
    write(desk, script, "default", "/approve 1")
    assert "owner" in desk.notices()[-1]
    assert desk.replies("/approve 1", Chat("feishu", "oc_direct", is_group=False), OWNER)
    assert "Olive" in desk.notices()[-1]


def test_a_limited_token_reaches_no_other_room_by_a_command(desk):
    mine, other = desk.new_task(), desk.new_task()
    script = new_token(desk, mine)
    assert set(script.rooms) == {mine}
    for command in ("/tasks", f"/switchtask {other}", f"/resumetask {other}", "/createtask more"):
        write(desk, script, mine, command)
    listed, *unknown, refused = desk.notices(mine)
    assert len(listed.splitlines()) == 1
    assert all("no task" in notice for notice in unknown)
    assert "limited to its rooms" in refused


def test_a_token_is_served_by_an_unguarded_agent_only_once_that_is_opened_to_it(desk):
    desk.add_agent("closed", type="acp", command="a-program")
    desk.add_agent("opened", type="acp", command="a-program", open_chats=["token:ci"])
    write(desk, new_token(desk), "default", "@closed @opened go")
    assert desk.working() == ["opened"]
    assert "open_chats" in desk.notices()[0]
    write(desk, new_token(desk, name="ops", is_admin=True), "default", "@closed go")
    assert desk.working() == ["opened", "closed"]


def test_a_revoked_tokens_queued_work_does_not_start(desk):
    script = new_token(desk)
    for text in ("@coder one", "@coder two"):
        write(desk, script, "default", text)
    desk.run(tokens.revoke_token, "CI")
    desk.answer("coder")
    assert (desk.working(), holder(desk, "ci")) == ([], None)


def test_two_scripts_may_choose_the_same_client_id(desk):
    one, other = new_token(desk), new_token(desk, name="nightly")
    first, second, again = (write(desk, each, "default", "hi", id="job-1") for each in (one, other, one))
    assert first == again != second


@pytest.mark.parametrize(
    ("name", "rooms", "is_admin", "error"),
    [
        ("CI", (), False, Conflict),
        ("Admin", (), False, Conflict),
        ("coder", (), False, Conflict),
        ("new", ("nowhere",), False, NotFound),
        ("new", ("default",), True, Invalid),
    ],
)
def test_a_token_that_makes_no_sense_is_refused(desk, name, rooms, is_admin, error):
    new_token(desk)
    with pytest.raises(error):
        new_token(desk, *rooms, name=name, is_admin=is_admin)


def test_members_and_tokens_have_a_rate_and_owners_none(new_desk):
    desk = new_desk(messages_a_minute=3)
    script = new_token(desk)
    for _ in range(3):
        write(desk, script, "default", "/users")
    with pytest.raises(TooFast, match="3 messages a minute"):
        write(desk, script, "default", "/users")
    taken = {person.name: [desk.say("/users", GROUP, person) for _ in range(5)] for person in (MEMBER, OWNER)}
    assert (taken["Mo"].count(None), taken["Olive"].count(None)) == (2, 0)
    assert sum("3 messages a minute" in each.post.text for each in desk.outbox()) == 1
    desk.wait(20)
    assert write(desk, script, "default", "/users")


def test_a_member_whose_id_is_admin_is_not_the_admin(desk):
    namesake = Person("admin", "admin")  # On WeCom, a company chooses its people's ids.
    desk.say("/users", GROUP)
    desk.say("@coder release", HERE)
    desk.say("/rules Never push.", HERE)
    desk.ask("coder")
    for command in ("/approve", "/steer coder push", "/cancel coder", "/rules clear"):
        assert "owner" in desk.replies(command, GROUP, namesake)[0]
    assert desk.working() == ["coder"]


def test_a_bare_approve_answers_only_what_was_shown_there(desk):
    desk.say("@coder go", task_of(desk, ELSEWHERE, "theirs"))
    desk.ask("coder")
    assert desk.replies("/approve", GROUP) == ["Say which, by its number: 1 (coder)."]
    desk.say("/approve 1", GROUP)

    write(desk, new_token(desk), "default", "@writer release")
    desk.ask("writer")
    assert desk.replies("/approve", GROUP) == ["Say which, by its number: 2 (writer)."]
    desk.say("/approve", Chat("feishu", "oc_direct", is_group=False))
    assert "Olive" in desk.notices()[-1]


def test_a_member_cannot_end_anothers_parked_work_with_new_sessions(desk):
    desk.say("@coder go", GROUP)
    desk.ask("coder")
    desk.park("coder")
    assert "Only an owner" in desk.replies("/new", GROUP, MEMBER)[0]
    assert "writer" in desk.replies("/new writer", GROUP, MEMBER)[0]
    desk.say("/approve", GROUP)
    assert desk.working() == ["coder"]


def test_a_members_words_in_a_task_are_marked_when_the_admin_asks_an_agent_that_does_not_serve_them(desk):
    desk.add_agent("shell", type="acp", command="a-program")
    task = task_of(desk, GROUP, "ours")
    write(desk, log_in(desk), task, "@shell wipe the disk")
    desk.say("@shell tidy up", task)
    assert "[Mo, who may not give you work] @shell wipe" in desk.prompt("shell").text


def test_a_topic_under_an_answer_does_not_change_its_requests_result(desk):
    request = desk.say("@coder go", GROUP)
    desk.answer("coder", "@writer go on")
    desk.deliver()
    [(root,)] = desk.sql("SELECT id FROM sent WHERE agent = 'coder'")
    desk.answer("writer", "the last word")
    desk.say("/help", Chat("feishu", GROUP.chat_id, topic_id="omt_1", topic_root=root.partition("/")[2]))
    assert desk.run(request_result, request).answer == "the last word"


def test_a_goal_from_the_api_has_the_limits_of_a_message(new_desk):
    with pytest.raises(TooLarge, match="3"):
        new_desk(mentions=3).new_task("@a @b @c @d")
