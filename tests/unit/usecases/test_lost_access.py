"""What somebody has left behind stops with their access, and does not come back with a namesake's."""

import pytest

from agw_actors.channels.registry import settings_type_of
from agw_actors.domain.errors import NotFound
from agw_actors.domain.happenings import Left, PeopleLeft
from agw_actors.domain.messages import Chat, RemoteFile
from agw_actors.domain.rooms import room_id_of
from agw_actors.domain.visitors import digest_of
from agw_actors.usecases import logins, team, tokens
from agw_actors.usecases.happenings import accept_happening
from agw_actors.usecases.schedules import list_schedules
from tests.desk import GROUP, MEMBER, OTHER, OWNER
from tests.unit.usecases.visiting import HERE, ask_for_link, holder, log_in, new_token, write

ELSEWHERE = Chat("feishu", "oc_elsewhere")
MEMBER_LEFT = PeopleLeft(GROUP, (MEMBER.id,), at=5)


@pytest.fixture
def desk(new_desk):
    desk = new_desk(settings={"api": {"public_url": "https://agw.example.com"}})
    desk.say("/allow", ELSEWHERE)
    return desk


def schedule_states(desk):
    return [schedule.state for schedule in desk.run(list_schedules)]


def test_who_leaves_a_group_loses_its_rooms_on_the_page_and_no_others(desk):
    log_in(desk)
    log_in(desk, MEMBER, ELSEWHERE, secret="elsewhere")
    log_in(desk, OTHER, secret="otto's")
    _, unused_link = ask_for_link(desk)
    desk.run(accept_happening, MEMBER_LEFT)
    assert holder(desk, "secret") is None
    assert set(holder(desk, "elsewhere").rooms) == {room_id_of(ELSEWHERE)}
    assert set(holder(desk, "otto's").rooms) == {HERE}
    with pytest.raises(NotFound):
        desk.run(logins.use_login_code, digest_of(unused_link), "late")


def test_their_schedules_there_are_paused_and_the_group_is_told(desk):
    write(desk, log_in(desk), HERE, "/schedule every hour @coder from the page")
    for chat, person in ((GROUP, MEMBER), (ELSEWHERE, MEMBER), (GROUP, OTHER)):
        desk.say("/schedule every hour @coder report", chat, person)
    desk.run(accept_happening, MEMBER_LEFT)
    assert schedule_states(desk) == ["paused", "paused", "active", "active"]
    assert desk.outbox()[-1].post.chat == GROUP
    assert "Schedule 2 is paused, because Mo" in desk.outbox()[-1].post.text


def test_a_repeat_of_the_event_does_not_undo_their_return(desk):
    desk.run(accept_happening, MEMBER_LEFT)
    log_in(desk)
    desk.run(accept_happening, MEMBER_LEFT)
    assert holder(desk, "secret")


@pytest.mark.parametrize("how", ["command", "setting", "bot removed", "channel removed"])
def test_opening_a_chat_again_does_not_revive_its_logins(desk, how):
    log_in(desk)
    if how == "command":
        desk.say("/disallow", GROUP)
    elif how == "setting":
        desk.run(team.change_channel, "feishu", {"allowed_chats": []}, settings_type_of)
    elif how == "bot removed":
        desk.run(accept_happening, Left(GROUP, 5))
    else:
        desk.run(team.remove_channel, "feishu")
        desk.add_channel(owners=[OWNER.id])
    desk.say("/allow", GROUP)
    assert holder(desk, "secret") is None


def test_a_message_that_waits_for_its_file_when_its_channel_is_removed_has_a_recorded_reason(desk):
    desk.say("look", GROUP, remote_files=(RemoteFile("om_1", "key", "a.png", "image"),))
    desk.run(team.remove_channel, "feishu")
    assert desk.sql("SELECT reason FROM refusals") == [("channel_removed",)]


def test_a_new_token_of_the_same_name_does_not_revive_a_revoked_ones_work(desk):
    leaked = new_token(desk)
    for text in ("@coder one", "@coder two", "/schedule every hour @writer three"):
        write(desk, leaked, "default", text)
    desk.run(tokens.revoke_token, "ci")
    desk.wait(1)
    renewed = new_token(desk, is_admin=True)
    desk.answer("coder", "@writer go on")
    desk.wait(3_600)
    assert (desk.turns(), schedule_states(desk)) == ([], ["paused"])
    write(desk, renewed, "default", "@coder four")
    assert desk.working() == ["coder"]
