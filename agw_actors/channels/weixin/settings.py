"""What a WeChat login gives, and what an operator says beside it."""

from pydantic import ConfigDict, Field

from agw_actors.domain.team import ChannelSettings, Url

_ILINK = "https://ilinkai.weixin.qq.com"
_CDN = "https://novac2c.cdn.weixin.qq.com/c2c"


class WeixinSettings(ChannelSettings):
    model_config = ConfigDict(extra="forbid")
    secret_fields = ("token",)

    bot_id: str = Field(min_length=1, title="Bot ID", description="What the login by QR code gave.")
    token: str = Field(
        min_length=1, repr=False, title="Bot token", description="The secret that came with it."
    )
    base_url: Url = Field(_ILINK, description="The address of the iLink API.")
    cdn_url: Url = Field(_CDN, description="Where files are, if WeChat does not say.")
    chat_posts_a_minute: int = Field(20, ge=5, description="Posts to one person.")

    @property
    def account(self) -> str:
        return self.bot_id

    @property
    def url(self) -> str:
        return self.base_url or _ILINK

    @property
    def files_url(self) -> str:
        return self.cdn_url or _CDN
