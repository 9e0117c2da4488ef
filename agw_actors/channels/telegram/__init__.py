"""Telegram, through its Bot API."""

from agw_actors.channels.telegram.channel import TelegramChannel
from agw_actors.channels.telegram.settings import TelegramSettings

__all__ = ["TelegramChannel", "TelegramSettings"]
