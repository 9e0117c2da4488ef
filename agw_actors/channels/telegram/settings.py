"""What an operator says about a Telegram bot."""

from pydantic import ConfigDict, Field

from agw_actors.domain.team import ChannelSettings, Url

_TELEGRAM = "https://api.telegram.org"


class TelegramSettings(ChannelSettings):
    model_config = ConfigDict(extra="forbid")
    secret_fields = ("token",)

    token: str = Field(
        min_length=1, repr=False, title="Bot token", description="What @BotFather gave for the bot."
    )
    base_url: Url = Field(_TELEGRAM, description="The address of the Bot API, or of a proxy for it.")
    chat_posts_a_minute: int = Field(60, ge=5, description="Posts and edits in one private chat.")
    group_posts_a_minute: int = Field(20, ge=5, description="Posts and edits in one group.")

    @property
    def account(self) -> str:
        """The bot's id, which is public."""
        bot_id, colon, _ = self.token.partition(":")
        return bot_id if colon else self.name

    @property
    def url(self) -> str:
        return self.base_url or _TELEGRAM
