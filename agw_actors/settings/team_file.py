"""Team files: agents and channels, in YAML or JSON."""

from pathlib import Path
from typing import Any

import yaml

from agw_actors.domain.errors import Invalid


class _Loader(yaml.BaseLoader):
    """Reads every value as text, to be typed by its setting: YAML would make 83 of the password 0123."""

    def construct_scalar(self, node: Any) -> Any:
        is_null = node.style is None and node.value in ("", "~", "null")
        return None if is_null else super().construct_scalar(node)

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        mapping = {}
        for key_node, value_node in node.value:
            key = str(self.construct_object(key_node)).strip().lower().replace("-", "_")
            if key in mapping:
                raise yaml.MarkedYAMLError(problem=f"{key} is given twice", problem_mark=key_node.start_mark)
            mapping[key] = self.construct_object(value_node, deep)
        return mapping


def read_team_file(path: Path) -> dict[str, Any]:
    content = path.read_bytes()
    if path.suffix.lower() == ".json":
        content = content.replace(b"\t", b" ")  # The one thing that JSON allows and YAML does not.
    try:
        team = yaml.load(content, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise Invalid(f"{path}{line}: {error.problem}.") from None
    except yaml.YAMLError:
        raise Invalid(f"{path} is not UTF-8 text.") from None
    if not isinstance(team, dict) or not any(team.values()):
        raise Invalid(f"{path} must hold a list under `agents:` or `channels:`.")
    return {section: entries for section, entries in team.items() if entries is not None}
