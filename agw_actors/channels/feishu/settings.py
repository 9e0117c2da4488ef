"""What an operator says about a Feishu app."""

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, field_validator

from agw_actors.domain.team import ChannelSettings, Url

_DOMAINS = {"feishu": "https://open.feishu.cn", "lark": "https://open.larksuite.com"}


class FeishuSettings(ChannelSettings):
    model_config = ConfigDict(extra="forbid")
    secret_fields = ("app_secret", "encrypt_key")

    app_id: str = Field(min_length=1, title="App ID", description="The App ID from the developer console.")
    app_secret: str = Field(
        min_length=1, repr=False, title="App secret", description="The App Secret beside it."
    )
    encrypt_key: str = Field("", repr=False, description="Optional: the long connection does not use it.")
    domain: str = Field("feishu", description="feishu, lark, or the address of a private deployment.")
    answers_mention_all: bool = Field(False, description="Takes a mention of everyone as one of the bot.")

    @field_validator("domain")
    @classmethod
    def _name_or_url(cls, domain: str) -> str:
        if domain.lower() in ("", *_DOMAINS):
            return domain.lower() or "feishu"
        try:
            return TypeAdapter(Url).validate_python(domain)
        except ValidationError:
            raise ValueError("must be feishu, lark, or an http(s):// address with no user name") from None

    @property
    def account(self) -> str:
        return self.app_id

    @property
    def url(self) -> str:
        return _DOMAINS.get(self.domain.lower(), self.domain.rstrip("/"))
