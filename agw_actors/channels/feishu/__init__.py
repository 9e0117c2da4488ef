"""Feishu and Lark. Importing this package does not import their SDK."""

from agw_actors.channels.feishu.channel import FeishuChannel
from agw_actors.channels.feishu.settings import FeishuSettings

__all__ = ["FeishuChannel", "FeishuSettings"]
