import pytest

from agw_actors.backends.demo import TEAM
from agw_actors.channels.registry import settings_type_of
from agw_actors.domain.errors import Conflict, Invalid, NotFound
from agw_actors.domain.events import Reconnect
from agw_actors.settings.secrets import MASK
from agw_actors.usecases import team
from agw_actors.usecases.agent_reports import configuration_of
from agw_actors.usecases.views import overview
from tests.desk import Desk


def agents(desk):
    return {view.settings.name: view.settings for view in desk.run(overview).agents}


def test_secrets_are_only_in_the_private_file(new_desk):
    desk = new_desk(on_disk=True)
    desk.add_agent("model", "openai", api_key="sk-first")
    desk.run(team.change_agent, "model", {"api_key": MASK, "description": "changed"})
    assert desk.run(configuration_of, "model").agent.api_key == "sk-first"
    desk.run(team.change_agent, "model", {"api_key": "sk-second"})
    assert agents(desk)["model"].api_key == MASK
    assert "sk-" not in str(desk.sql("FROM agents"))
    assert "hush" not in str(desk.sql("FROM channels"))
    assert desk.home.secrets.stat().st_mode & 0o777 == 0o600
    assert ["sk-first" in desk.home.secrets.read_text(), "sk-second" in desk.home.secrets.read_text()] == [
        False,
        True,
    ]
    desk.run(team.remove_agent, "model")
    assert "sk-" not in desk.home.secrets.read_text()


def test_there_is_one_master_at_most(desk):
    desk.run(team.change_agent, "coder", {"is_master": True})
    assert [name for name, agent in agents(desk).items() if agent.is_master] == ["coder"]


@pytest.mark.parametrize(
    ("fields", "refusal", "words"),
    [
        ({"name": "CODER"}, Conflict, "taken by the agent coder"),
        ({"aliases": ["writer"]}, Conflict, "taken by the agent writer"),
        ({"name": "two words"}, Invalid, "name: a name has"),
        ({"name": "all"}, Invalid, "reserved"),
        ({"type": "gpt"}, Invalid, "The types are: "),
        ({"endpoint": ""}, Invalid, "needs: endpoint"),
        ({"endpoint": "localhost:4096"}, Invalid, "starts with http"),
        ({"endpoint": "http://me:pw@host"}, Invalid, "no user name or password"),
        ({"endpoint": "http://host:port"}, Invalid, "endpoint"),
        ({"max_parallel": 0}, Invalid, "max_parallel"),
        ({"apikey": "x"}, Invalid, "apikey: unknown field"),
    ],
)
def test_a_wrong_agent_is_refused_with_the_cause(desk, fields, refusal, words):
    with pytest.raises(refusal, match=words):
        desk.run(team.add_agent, {"name": "new", "type": "mock", "endpoint": "http://backend.test"} | fields)
    assert list(agents(desk)) == ["lead", "coder", "writer"]


def test_changing_what_does_not_exist(desk):
    with pytest.raises(NotFound):
        desk.run(team.change_agent, "nobody", {})


def test_one_app_has_one_channel(desk):
    with pytest.raises(Conflict, match="already connects"):
        desk.add_channel("twin", app_id="cli_feishu")


def test_a_channel_reconnects_for_its_credentials_but_not_for_its_owners(desk):
    desk.run(team.change_channel, "feishu", {"owners": ["ou_new"]}, settings_type_of)
    assert desk.published(Reconnect) == []
    desk.run(team.change_channel, "feishu", {"app_secret": "rotated"}, settings_type_of)
    assert len(desk.published(Reconnect)) == 1


def test_a_team_is_applied_whole_or_not_at_all(desk):
    changes = [
        {"name": "coder", "description": "new"},
        {"name": "echo", "type": "mock", "endpoint": "http://e.test"},
    ]
    with pytest.raises(Invalid, match="In channel broken: app_id"):
        desk.run(team.apply_team, changes, [{"name": "broken", "type": "feishu"}], settings_type_of)
    assert (agents(desk)["coder"].description, "echo" in agents(desk)) == ("Writes code.", False)
    assert desk.run(team.apply_team, changes, [], settings_type_of) == [
        "Updated agent coder.",
        "Added agent echo.",
    ]


def test_the_first_real_agent_replaces_the_demo_team_and_is_the_master(tmp_path):
    desk = Desk(tmp_path)
    desk.run(team.add_demo_team, TEAM)
    desk.add_agent("planner")
    desk.run(team.add_demo_team, TEAM)
    assert [(agent.name, agent.type, agent.is_master) for agent in agents(desk).values()] == [
        ("planner", "mock", True)
    ]


def test_a_team_file_may_reuse_a_demo_name(tmp_path):
    desk = Desk(tmp_path)
    desk.run(team.add_demo_team, TEAM)
    desk.run(
        team.apply_team,
        [{"name": "hotel", "type": "mock", "endpoint": "http://e.test"}],
        [],
        settings_type_of,
    )
    assert [(agent.name, agent.description) for agent in agents(desk).values()] == [("hotel", "")]
