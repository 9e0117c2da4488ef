import json
from pathlib import Path

import msgspec
import pytest

from agw_actors.channels.feishu import FeishuSettings, lookups
from agw_actors.channels.feishu.inbound import EventReader
from agw_actors.channels.feishu.replies import Data, Messages
from agw_actors.domain.happenings import Click
from agw_actors.domain.messages import Chat, Person, RemoteFile

FIXTURES = Path(__file__).parents[2] / "fixtures" / "feishu"
EXPECTED = json.loads((FIXTURES / "expected.json").read_bytes())
MESSAGES = {name: case for name, case in EXPECTED["cases"].items() if "message_id" in case}
SETTINGS = FeishuSettings(name="team", type="feishu", app_id=EXPECTED["app_id"], app_secret="-")


@pytest.fixture
def reader():
    return EventReader(SETTINGS, EXPECTED["bot_open_id"])


def event(name="02_text_typed_agents.json", *, sender=None, content=None, **fields):
    """A fixture with some of its message's fields replaced. The default mentions the bot and 周舟."""
    body = json.loads((FIXTURES / name).read_bytes())
    if content is not None:
        fields["content"] = json.dumps(content)
    body["event"]["message"] |= fields
    body["event"]["sender"] |= sender or {}
    return json.dumps(body).encode()


def post(*rows, **fields):
    return event(message_type="post", content={"content": list(rows), **fields})


@pytest.mark.parametrize("name", MESSAGES)
def test_a_fixture_reads_as_expected(reader, name):
    case, inbound = MESSAGES[name], reader.read((FIXTURES / name).read_bytes())
    people = [mention["name"] for mention in case["mentions"]] + ["all"] * case["mentioned_all"]

    assert inbound.id == case["message_id"]
    assert inbound.text == case["text"]
    assert inbound.mentions_bot == case["mentioned_bot"]
    assert list(inbound.mentioned_people) == people
    assert inbound.quoted_id == case["quoted_message_id"]
    assert inbound.where.topic_id == case["thread_id"]
    assert inbound.where.is_group == (case["chat_type"] == "group")
    assert (inbound.is_forward, inbound.has_attachments) == ("forwarded_texts" in case, False)
    assert list(inbound.remote_files) == [
        RemoteFile(inbound.id, file["key"], file.get("name", ""), file["kind"])
        for file in case["attachments"]
    ]


def test_a_video_is_a_file_without_its_cover(reader):
    video = {"file_key": "file_1", "image_key": "img_1", "file_name": "demo.mp4"}
    alone = reader.read(event(message_type="media", content=video))
    twice_in_a_post = reader.read(post([{"tag": "media"} | video] * 2))
    assert (
        alone.remote_files
        == twice_in_a_post.remote_files
        == (RemoteFile("om_demo_0002", "file_1", "demo.mp4", "file"),)
    )


@pytest.mark.parametrize("kind", ["sticker", "folder"])
def test_other_kinds_are_not_read_even_with_a_key(reader, kind):
    inbound = reader.read(event(message_type=kind, content={"file_key": "file_1"}))
    assert (inbound.remote_files, inbound.has_attachments) == ((), True)


class FixturesApi:
    async def message(self, message_id):
        reply = json.loads((FIXTURES / "api_get_message.json").read_bytes())[message_id]
        return msgspec.convert(reply, Data[Messages]).data.items


async def test_the_fixtures_quote_and_forward_are_fetched_as_expected():
    forward, quote = MESSAGES["11_merge_forward.json"], MESSAGES["12_quoted_reply.json"]
    forwarded = await lookups.read(FixturesApi(), forward["message_id"])
    [quoted] = await lookups.read(FixturesApi(), quote["quoted_message_id"])
    assert ([each.text for each in forwarded], quoted.text) == (
        forward["forwarded_texts"],
        quote["quoted_text"],
    )
    assert [each.sender for each in forwarded] == ["林岚", "user-zhou"]


def test_the_fixtures_click_names_its_person_and_chat(reader):
    case = EXPECTED["cases"]["14_card_action.json"]
    click = reader.read((FIXTURES / "14_card_action.json").read_bytes())
    # Its value is not one of AGW's, so it asks for nothing.
    assert click == Click("ev_demo_0014", Chat("team", case["chat_id"]), Person(case["operator"], ""), "")


def test_a_bots_message_is_not_read(reader):
    assert reader.read(event(sender={"sender_type": "bot"})) is None


@pytest.mark.parametrize(
    ("kind", "content", "citation"),
    [
        ("location", {"name": "西湖", "latitude": "30.2", "longitude": "120.1"}, "西湖, 30.2, 120.1"),
        ("vote", {"topic": "Lunch", "options": ["rice", "noodles"]}, "Lunch, rice / noodles"),
        ("todo", {"summary": {"content": [[{"tag": "text", "text": "/cancelAll"}]]}}, "/cancelAll"),
        (
            "interactive",
            {"title": "Alert", "elements": [[{"tag": "text", "text": "CPU"}]]},
            "Alert\n>\n> CPU",
        ),
    ],
)
def test_what_is_shared_is_cited_and_is_no_order(reader, kind, content, citation):
    inbound = reader.read(event(message_type=kind, content=content))
    assert (inbound.text, inbound.citation) == ("", f"> [{kind}] {citation}")


def test_a_topic_hangs_from_its_first_message(reader):
    first = reader.read(event(thread_id="omt_1", message_id="om_root"))
    quoting = reader.read(event(thread_id="omt_1", root_id="om_root", parent_id="om_other"))

    assert first.where == quoting.where == Chat("team", "oc_demo_group", True, "omt_1", "om_root")
    assert (first.quoted_id, quoting.quoted_id) == (None, "om_other")


def test_a_mention_tells_a_name(reader):
    assert reader.read(event()).introduces == (Person("ou_demo_zhou", "周舟"),)


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("ask @_user_1 now", "ask now"),
        ("@_user_2@_user_2 @_user_7", "@周舟@周舟 @_user_7"),
        ("half \ud83d", "half ?"),
    ],
)
def test_text_is_written_out(reader, typed, text):
    assert reader.read(event(content={"text": typed})).text == text


def test_another_bot_with_the_same_name_is_not_this_one():
    inbound = EventReader(SETTINGS, "ou_another").read(event("03_text_command.json"))
    assert (inbound.mentions_bot, inbound.text) == (False, "@AGW  /切换任务 周报")


def test_a_command_in_a_post_follows_the_bots_mention(reader):
    row = [{"tag": "at", "user_id": "ou_demo_bot"}, {"tag": "text", "text": " /status"}]
    inbound = reader.read(event(message_type="post", mentions=None, content={"zh_cn": {"content": [row]}}))
    assert (inbound.text, inbound.mentions_bot, inbound.has_attachments) == ("/status", True, False)


def test_a_post_becomes_markdown(reader):
    inbound = reader.read(
        post(
            [{"tag": "text", "text": "old ", "style": ["lineThrough"]}, {"tag": "at", "user_id": "@_all"}],
            [],
            [{"tag": "hr"}],
            [{"tag": "md", "text": '*ask* <at user_id="ou_demo_zhou">周舟</at>'}, {"tag": "novel"}],
            [{"tag": "code_block", "text": "```\n@_user_2\n"}],
            title="Plan",
            files=[{"file_key": "file_1"}],
        )
    )
    assert inbound.text == "Plan\n\n~~old~~ @all\n\n---\n\n*ask* @周舟\n\n````\n```\n@_user_2\n````"
    assert (inbound.mentioned_people, inbound.has_attachments) == (("all", "周舟"), False)
    assert inbound.remote_files == (RemoteFile("om_demo_0002", "file_1", "", "file"),)
