"""The reference tables, from the code. `make docs` writes each under its `<!-- generated: NAME -->`."""

import json
import re
from functools import partial
from typing import Literal, get_args, get_origin

from pydantic import BaseModel

from agw_actors.backends.protocol import Reattaches, ShowsSessions
from agw_actors.backends.registry import backend_names, backend_type
from agw_actors.channels.registry import channel_names, settings_type_of
from agw_actors.domain.board import TRANSITIONS
from agw_actors.domain.commands import COMMANDS
from agw_actors.domain.team import Agent, Settings
from agw_actors.settings.config import Config
from cli.exit_codes import MEANINGS
from tests.manual import api_tables
from tests.manual.command_line import commands
from tests.manual.pages import PAGES, ROOT, text_of

GENERATED = re.compile(r"(<!-- generated: (.+) -->\n)(?:\|.*\n)*")
_FILE_KINDS = {"image": "images", "text": "text", "application": "some documents", "*": "any file"}


def command_rows():
    yield "Command", "Does", "Options"
    for name, command in commands().items():
        arguments = [
            each.name.strip("_").upper() if each.required else f"[{each.name.strip('_').upper()}]"
            for each in command.params
            if each.param_type_name == "argument"
        ]
        flags = [flag for each in command.params for flag in _flags_of(each) if flag != "--home"]
        yield f"`{' '.join([name, *arguments])}`", command.help, _listed(flags)


def exit_code_rows():
    yield "Exit code", "Meaning"
    yield from ((str(code.value), meaning) for code, meaning in MEANINGS.items())


def chat_command_rows():
    yield "English", "Chinese", "Does"
    for each in COMMANDS:
        yield f"`{each.usage.en}`", f"`{each.usage.zh}`", each.help.en[0].upper() + each.help.en[1:]


def setting_rows(*, of_voice):
    yield "Setting", "Default", "Meaning"
    for name, field in _fields_of(Config):
        if name.startswith("voice.") == of_voice:
            yield f"`{name}`", _default_of(field), _meaning_of(field)


def field_rows(settings_type, command):
    """A field that does not describe itself is described by its flag."""
    options = {each.name: each for each in commands()[command].params}
    yield "Field", "Flag", "Default", "Meaning"
    own = [name for name in settings_type.model_fields if name not in settings_type.__base__.model_fields]
    for name in dict.fromkeys([*own, *settings_type.model_fields]):
        if name not in Settings.model_fields or name == "enabled":
            field, option = settings_type.model_fields[name], options.get(name)
            flags = _listed(_flags_of(option)) if option else ""
            yield f"`{name}`", flags, _default_of(field), _meaning_of(field, option)


def backend_rows():
    yield "Type", "Sessions", "Re-attaches", "Console", "Streams", "Usage", "Asks", "Takes", "Sends files"
    for name in backend_names():
        adapter = backend_type(name)
        traits = adapter.traits
        cells = (
            f"`{name}`",
            "yes" * traits.keeps_sessions,
            "yes" * issubclass(adapter, Reattaches),
            "yes" * issubclass(adapter, ShowsSessions),
            ", ".join(kind for kind in ("text", "reasoning", "tools") if kind in traits.gives),
            ", ".join(word for kind, word in (("usage", "tokens"), ("cost", "cost")) if kind in traits.gives),
            ", ".join(traits.asks),
            ", ".join(dict.fromkeys(_FILE_KINDS[pattern.partition("/")[0]] for pattern in traits.takes)),
            "yes" * ("files" in traits.gives),
        )
        if not traits.scripted:
            yield [cell or "no" for cell in cells]


def card_move_rows():
    yield "Move", "From", "To"
    yield from ((move, _listed(before), f"`{after}`") for move, (before, after) in TRANSITIONS.items())


TABLES = {
    "commands": command_rows,
    "exit codes": exit_code_rows,
    "chat commands": chat_command_rows,
    "settings": partial(setting_rows, of_voice=False),
    "voice settings": partial(setting_rows, of_voice=True),
    "agent fields": partial(field_rows, Agent, "agw agent set"),
    "backends": backend_rows,
    "card moves": card_move_rows,
    "routes": api_tables.route_rows,
    "shapes": api_tables.shape_rows,
} | {
    f"{name} fields": partial(field_rows, settings_type_of(name), "agw channel set")
    for name in channel_names()
}


def with_current_tables(text):
    return GENERATED.sub(lambda found: found[1] + _as_markdown(*TABLES[found[2]]()), text)


def _as_markdown(head, *rows):
    cells = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in (head, *rows)]
    first, *others = (f"| {' | '.join(row)} |\n" for row in cells)
    return "".join([first, "|---" * len(head) + "|\n", *others])


def _fields_of(section, prefix=""):
    for name, field in section.model_fields.items():
        if isinstance(field.default, BaseModel):
            yield from _fields_of(field.annotation, f"{prefix}{name}.")
        else:
            yield prefix + name, field


def _default_of(field):
    value = field.default
    if field.is_required():
        return "required"
    if isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, int | float):
        return f"{value:,}" if value >= 10_000 else str(value)
    return f"`{value}`" if value else ""


def _meaning_of(field, option=None):
    choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
    return (field.description or option.help) + f" One of {_listed(choices)}." * bool(choices)


def _flags_of(parameter):
    return [flag for flag in (*parameter.opts, *parameter.secondary_opts) if flag.startswith("--")]


def _listed(names):
    return ", ".join(f"`{name}`" for name in names)


if __name__ == "__main__":
    for page in PAGES:
        (ROOT / page).write_text(with_current_tables(text_of(page)), encoding="utf-8")
