from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt


class Limits(BaseModel):
    """The numbers that bound AGW's work."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    message_bytes: int = Field(1_000_000, gt=0, le=1_000_000, description="The largest message.")
    mentions: PositiveInt = Field(10_000, description="The @ signs in one message.")
    answer_characters: PositiveInt = Field(4_000_000, description="A turn that writes more is stopped.")
    context_characters: PositiveInt = Field(32_000, description="Earlier talk that one turn carries.")
    context_messages: PositiveInt = Field(100, description="Earlier messages that one turn carries.")
    turns_per_request: PositiveInt = Field(12, description="Turns that one request may cause in a group.")
    turns_per_task_request: PositiveInt = Field(100, description="The same in a task.")
    rounds: PositiveInt = Field(5, description="Plans that a master may make for one request.")
    own_revisions: PositiveInt = Field(3, description="How often an agent may replace its own card.")
    cards: PositiveInt = Field(500, description="Cards on one board.")
    result_characters: PositiveInt = Field(100_000, description="Other cards' results in one prompt.")
    diff_characters: PositiveInt = Field(20_000, description="Other agents' diffs in one prompt.")
    retry_seconds: PositiveFloat = Field(1, description="The wait before a card is tried again. It doubles.")
    queued_turns: PositiveInt = Field(1_000, description="Turns that may wait for one agent.")
    attempts: PositiveInt = Field(3, description="How often an interrupted turn, or a card, is tried.")
    offline_seconds: PositiveFloat = Field(600, description="How long turns wait for a backend that is down.")
    card_offline_seconds: PositiveFloat = Field(86_400, description="The same for a card or a review.")
    silence_seconds: PositiveFloat = Field(600, description="How long a running turn may be silent.")
    answer_seconds: PositiveFloat = Field(600, description="How long a turn waits for a person.")
    parked_seconds: PositiveFloat = Field(86_400, description="How long its question can still be answered.")
    preparing_seconds: PositiveFloat = Field(60, description="How long a message waits for its files.")
    late_seconds: PositiveFloat = Field(600, description="A chat's command that is older is not run.")
    stale_seconds: PositiveFloat = Field(7_200, description="A chat's older message wakes nobody.")
    joining_seconds: PositiveFloat = Field(300, description="How long a lone file waits for its message.")
    heartbeat_seconds: PositiveFloat = Field(60, description="How often each backend is probed.")
    link_seconds: PositiveFloat = Field(600, description="How long a link from /web works.")
    member_login_seconds: PositiveFloat = Field(86_400, description="How long a member's login lasts.")
    messages_a_minute: PositiveInt = Field(600, description="From one member or token.")
    sockets: PositiveInt = Field(2_000, description="Open WebSockets on one web replica.")
    sockets_each: PositiveInt = Field(100, description="Those of one member or token.")
    pairing_seconds: PositiveFloat = Field(3_600, description="How long a pairing code works.")
