"""A Feishu on loopback that the real SDK connects to."""

from tests.simulators.feishu.link import Ack
from tests.simulators.feishu.simulator import FeishuSimulator
from tests.simulators.feishu.tenant import GROUP_MESSAGES, App, Rules, Seen

__all__ = ["GROUP_MESSAGES", "Ack", "App", "FeishuSimulator", "Rules", "Seen"]
