"""WeCom's AI bot (企业微信智能机器人), over its long connection."""

from agw_actors.channels.wecom.channel import WecomChannel
from agw_actors.channels.wecom.settings import WecomSettings

__all__ = ["WecomChannel", "WecomSettings"]
