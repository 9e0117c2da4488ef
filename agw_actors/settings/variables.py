"""Settings that name an environment variable, as `${NAME}`."""

import os
import re
from collections.abc import Mapping
from typing import TypeVar

from agw_actors.domain.errors import Invalid
from agw_actors.domain.team import VARIABLE, Settings, validated
from agw_actors.settings.secrets import MASK

S = TypeVar("S", bound=Settings)

# These are prose for a model, in which `${HOME}` is just text.
_PROSE = ("description", "instructions")
_SHORTEST_SECRET = 4


def filled_in(settings: S, variables: Mapping[str, str] = os.environ) -> S:
    def value_of(variable: re.Match[str]) -> str:
        if (name := variable.group(1)) not in variables:
            raise Invalid(f"the environment variable {name} was not set when AGW started")
        return variables[name]

    fields = {
        name: VARIABLE.sub(value_of, value) if isinstance(value, str) and name not in _PROSE else value
        for name, value in settings
    }
    return validated(type(settings), fields)


def masked(text: str, settings: Settings) -> str:
    """Servers like to repeat a key in the error with which they refuse it."""
    for name in settings.secret_fields:
        if len(secret := getattr(settings, name)) >= _SHORTEST_SECRET:
            text = text.replace(secret, MASK)
    return text
