"""The admin's logins, and the throttle on guessing the password."""

import hmac
import time
from collections import deque

from agw_actors.usecases.configuration import WebSettings

_FAILURES = 5
_WINDOW_SECONDS = 60


def issue_token(settings: WebSettings) -> str:
    """Nothing is stored, so every web replica can check it. A new password voids it."""
    expires_at = str(int(time.time() + settings.config.admin.login_hours * 3_600))
    return f"{expires_at}.{_signature(settings, expires_at)}"


def is_valid(settings: WebSettings, token: str) -> bool:
    if not token.isascii():
        return False
    if hmac.compare_digest(token, settings.command_token):
        return True
    expires_at, _, signature = token.partition(".")
    return hmac.compare_digest(signature, _signature(settings, expires_at)) and int(expires_at) > time.time()


def _signature(settings: WebSettings, expires_at: str) -> str:
    signed = f"{expires_at} {settings.config.admin.password_hash}"
    return hmac.new(settings.signing_key.encode(), signed.encode(), "sha256").hexdigest()


class Throttle:
    """Allows each address five wrong passwords a minute."""

    def __init__(self) -> None:
        self._failures: dict[str, deque[float]] = {}

    def seconds_to_wait(self, address: str) -> float:
        now = time.monotonic()
        self._failures = {
            other: times for other, times in self._failures.items() if times[-1] > now - _WINDOW_SECONDS
        }
        times = self._failures.get(address, deque())
        return max(0, times[0] + _WINDOW_SECONDS - now) if len(times) == _FAILURES else 0

    def failed(self, address: str) -> None:
        self._failures.setdefault(address, deque(maxlen=_FAILURES)).append(time.monotonic())
