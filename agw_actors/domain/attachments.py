"""Images and files. Their bytes lie beside the ledger; messages hold only this."""

import re
from collections.abc import Sequence
from fnmatch import fnmatch
from urllib.parse import unquote

from agw_actors.domain.messages import Attachment
from agw_actors.domain.team import Traits

LARGEST_FILE = 30_000_000
MOST_FILES = 20

_LONGEST_NAME = 60  # Characters, which may take four bytes each.
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"|?*\ud800-\udfff\u202a-\u202e]')
_SENT_FILE = re.compile(r"\]\(<?attach:([^()<>\n]{1,500})>?\)")


def safe_name(name: str) -> str:
    """Its own name, as far as any file system can take it."""
    base = _UNSAFE.sub("_", re.split(r"[/\\]", name)[-1]).strip(" .") or "file"
    return base if len(base) <= _LONGEST_NAME else f"{base[: _LONGEST_NAME - 20]}…{base[-15:]}"


def taken_by(traits: Traits, attachments: Sequence[Attachment]) -> list[Attachment]:
    """Those that go into the prompt itself."""
    fitting = [
        attachment
        for attachment in attachments
        if attachment.size <= traits.largest_file
        and any(fnmatch(attachment.media_type, p) for p in traits.takes)
    ]
    return fitting[: traits.most_files]


def paths_to_send(answer: str) -> list[str]:
    """An agent sends a file by linking to it as `[name](attach:path)`."""
    return list(dict.fromkeys(unquote(path) for path in _SENT_FILE.findall(answer)))[:MOST_FILES]
