"""What an operator says about a WeCom bot."""

import re

from pydantic import ConfigDict, Field

from agw_actors.domain.team import ChannelSettings, Url

_WECOM = "wss://openws.work.weixin.qq.com"


class WecomSettings(ChannelSettings):
    model_config = ConfigDict(extra="forbid")
    secret_fields = ("secret",)

    bot_id: str = Field(min_length=1, title="Bot ID", description="From the bot's API settings.")
    secret: str = Field(min_length=1, repr=False, title="Secret", description="The Secret beside it.")
    bot_name: str = Field("", description="Its name in groups. Needed if that has a space in it.")
    base_url: Url = Field(_WECOM, description="The address of the long connection.")
    posts_an_hour: int = Field(1_000, ge=20, description="Posts to one chat.")

    @property
    def account(self) -> str:
        return self.bot_id

    @property
    def url(self) -> str:
        return re.sub("^http", "ws", self.base_url or _WECOM)
