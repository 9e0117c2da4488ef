"""The gateway's own settings. The ledger keeps them because it is the process beside the home folder."""

from typing import Any

from msgspec import Struct

from agw_actors.domain.events import WEB, ConfigChanged, agent_topic
from agw_actors.domain.schedules import CLOCK
from agw_actors.settings.config import Config
from agw_actors.usecases.agent_reports import configuration_of
from agw_actors.usecases.caps import release_held
from agw_actors.usecases.transaction import Transaction


class WebSettings(Struct, frozen=True):
    config: Config
    signing_key: str
    command_token: str


def web_settings(tx: Transaction) -> WebSettings:
    return WebSettings(tx.gateway.config, **tx.gateway.secrets.gateway_keys())


def change_config(tx: Transaction, changes: dict[str, Any]) -> WebSettings:
    tx.gateway.config = tx.gateway.config_file.change(changes)
    tx.limits = tx.gateway.config.limits
    tx.emit(WEB, ConfigChanged())
    tx.emit(CLOCK, ConfigChanged())
    reconfigure_agents(tx)
    release_held(tx)
    return web_settings(tx)


def reconfigure_agents(tx: Transaction) -> None:
    """All of them, because one's secret variable must be hidden from the others' programs."""
    for agent in tx.store.roster.enabled:
        tx.emit(agent_topic(agent.name), configuration_of(tx, agent.name))
