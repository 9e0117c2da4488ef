"""Personal WeChat (微信), through its iLink bots."""

from agw_actors.channels.weixin.channel import WeixinChannel
from agw_actors.channels.weixin.settings import WeixinSettings

__all__ = ["WeixinChannel", "WeixinSettings"]
