import subprocess
import sys

import pytest
from pydantic import ValidationError

from agw_actors.channels.feishu import FeishuSettings


def settings(**fields):
    return FeishuSettings(
        **{"name": "team", "type": "feishu", "app_id": "cli_1", "app_secret": "s3"} | fields
    )


@pytest.mark.parametrize(
    ("domain", "url"),
    [
        (None, "https://open.feishu.cn"),
        ("", "https://open.feishu.cn"),
        ("LARK", "https://open.larksuite.com"),
        ("http://127.0.0.1:1/Open/", "http://127.0.0.1:1/Open"),
    ],
)
def test_a_domain_is_a_name_or_an_address(domain, url):
    assert settings(domain=domain).url == url


def test_a_variable_is_left_for_the_core_to_fill_in():
    assert settings(domain="${Domain}").domain == "${Domain}"


@pytest.mark.parametrize(
    "fields", [{"domain": "slack"}, {"app_secret": " "}, {"app_id": None}, {"appid": "x"}]
)
def test_a_mistake_is_refused_by_name(fields):
    with pytest.raises(ValidationError) as refusal:
        settings(**fields)
    assert [error["loc"] for error in refusal.value.errors()] == [tuple(fields)]


def test_the_account_is_the_app_and_secrets_are_not_printed():
    app = settings(encrypt_key="k3y")
    assert app.account == "cli_1"
    assert not any(getattr(app, field) in repr(app) for field in app.secret_fields)


def test_a_channel_that_does_not_run_leaves_the_sdk_alone():
    program = """
import sys
from agw_actors.channels.feishu import FeishuChannel
FeishuChannel(FeishuChannel.settings_type(name="a", type="feishu", app_id="b", app_secret="c")).split("d")
print("lark_oapi" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
