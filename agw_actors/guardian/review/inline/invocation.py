"""A call in inline code, in a form that is the same for every language."""

from typing import NamedTuple


class Invocation(NamedTuple):
    name: str  # With dots, as in shutil.rmtree. A receiver that has no name is left out: .unlink.
    arguments: list[str]  # Text, with marks for what is unknown. A list of words is one shell command.
    receiver: str = ""  # The text that it is called on, as in Path("a").unlink().
    source: str = ""  # The arguments as written, for options such as {recursive: true}.
