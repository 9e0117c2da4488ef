"""Feishu's error codes, by what to do about them."""

from collections.abc import Mapping

from agw_actors.channels.protocol import CannotPost, SendError, TryAgain

CARD_REFUSED = frozenset({230099, 230025, 200860, 300305})
TARGET_GONE = frozenset({230011, 231003, 230019, 230071})
STREAM_CLOSED = frozenset({200850, 300309})
SEQUENCE_BEHIND = frozenset({300317, 200770})

_TOKEN_REJECTED = 99991663
_APP_RATE_LIMIT = 99991400
_PASSING = {
    _TOKEN_REJECTED: "a new token was rejected",
    _APP_RATE_LIMIT: "the app is over its rate limit",
    230020: "the chat is over its rate limit",
    230049: "the message is still being sent",
    200810: "the card is busy",
    300120: "the card server failed",
}
_FOR_OPERATOR = {
    10003: "the app id or secret is wrong",
    10014: "the app id or secret is wrong",
    99991672: "the app lacks a scope; grant it and publish the app again",
    230027: "the app lacks a scope; grant it and publish the app again",
    230006: "the app's bot capability is off",
    99991403: "the tenant's monthly API quota is spent",
}
_SHUT_OUT = {
    230002: "the bot is not in the group",
    232009: "the group is dissolved",
    230013: "the person is outside the app's availability range",
    230018: "the group's settings forbid it",
    230035: "the bot may not speak in the group",
}
_LASTING = {
    **_FOR_OPERATOR,
    **_SHUT_OUT,
    230022: "content review refused the text",
    230028: "data-leak review refused the text",
    200740: "the card does not exist",
    200750: "the card has expired",
    234037: "the file is too large to download",
    234043: "a file in a card or a forwarded message cannot be downloaded",
}


class CallRefused(SendError):
    """Feishu will not take this call. For some codes, another call can do its job."""

    def __init__(self, message: str, code: int) -> None:
        super().__init__(message)
        self.code = code


class NeedsOperator(CannotPost):
    """Every such call will fail, until somebody changes the app."""


class TokenRejected(TryAgain):
    """The call may work at once with another token."""


def error_for(code: int, msg: str, status: int, headers: Mapping[str, str]) -> SendError:
    """`headers` has lower-case keys."""
    cause = _PASSING.get(code) or _LASTING.get(code, "the call was refused")
    log_id = f", log id {headers['x-tt-logid']}" if "x-tt-logid" in headers else ""
    message = f"Feishu: {cause} ({code}: {msg}{log_id})"
    if code == _TOKEN_REJECTED:
        return TokenRejected(message)
    if code in _FOR_OPERATOR:
        return NeedsOperator(f"Feishu: {cause} ({code}: {msg})")
    if code in _SHUT_OUT:
        return CannotPost(message)
    if code in _PASSING or (code not in _LASTING and (status >= 500 or status == 429)):
        reset = headers.get("x-ogw-ratelimit-reset", "")
        return TryAgain(message, float(reset) if reset.isdecimal() else None)
    return CallRefused(message, code)
