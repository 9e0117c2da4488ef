"""Reading the kinds of thing that hosts have in common. `hosts.py` says where each host keeps them."""

import os
import shlex
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from agw_actors.guardian.config_files import Table, parse, read_text
from agw_actors.guardian.errors import GuardianError, explain
from agw_actors.guardian.inspection import concerns
from agw_actors.guardian.inspection.concerns import Concern
from agw_actors.guardian.inspection.findings import RISKS, Finding, Kind, Status
from agw_actors.guardian.inspection.masking import fetched_package, label, origin, program
from agw_actors.guardian.places import Places
from agw_actors.guardian.review import Reviewer

_ADDRESS_KEYS = ("url", "httpUrl", "serverUrl", "baseURL", "baseUrl", "base_url", "apiBase", "api_base")
_DEEPEST = 7


@dataclass(frozen=True)
class Config:
    """A file's settings, or a part of them."""

    path: Path
    content: Any

    def get(self, *keys: str) -> Any:
        value = self.content
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def at(self, *keys: str) -> "Config":
        return replace(self, content=self.get(*keys))

    def strings(self, *keys: str) -> list[str]:
        value = self.get(*keys)
        return [str(item) for item in _as_list(value) if isinstance(item, str | int)]

    @property
    def is_on(self) -> bool:
        return not (self.content is False or self.get("enabled") is False or self.get("disabled") is True)

    @property
    def address(self) -> str:
        return next((url for key in _ADDRESS_KEYS if isinstance(url := self.get(key), str) and url), "")


class Survey:
    def __init__(self, places: Places, found: dict[tuple[str, str, str], Finding]) -> None:
        self.places = places
        self.host = ""
        self._found = found
        self._reviewer = Reviewer(places.project)

    def add(
        self,
        kind: Kind,
        name: object,
        path: Path,
        status: Status = "enabled",
        about: str = "",
        worries: Iterable[Concern] = (),
        where: str = "",
    ) -> None:
        """Hosts share files, so a thing is listed under the first host that reads it."""
        worries = sorted(worries, key=lambda worry: RISKS.index(worry.risk))
        if status == "disabled":
            risk = RISKS[-1]
        else:
            risk = worries[0].risk if worries else "low" if status == "enabled" else "info"
        evidence = "; ".join(filter(None, [about, *(worry.evidence for worry in worries)]))
        instruction = " ".join(dict.fromkeys(worry.instruction for worry in worries))
        finding = Finding(self.host, label(name), kind, status, risk, str(path), evidence, instruction)
        self._found.setdefault((kind, f"{where}/{name}", os.path.realpath(path)), finding)

    def unreadable(self, path: Path, reason: str, name: str = "") -> None:
        self.add("config", name or path.name, path, "unreadable", worries=[concerns.unreadable(reason)])

    def agent(self, command: str, *homes: Path) -> None:
        installed = command and shutil.which(command, path=self.places.variables.get("PATH", ""))
        if path := next((home for home in homes if os.path.lexists(home)), installed):
            self.add("agent", self.host, Path(path), "available")

    def configs(self, *paths: Path) -> Iterator[Config]:
        for path in paths:
            try:
                yield Config(path, parse(read_text(path)[0], path.suffix))
            except (FileNotFoundError, NotADirectoryError):
                if os.path.lexists(path):
                    self.unreadable(path, "It is a link to nothing.")
            except (GuardianError, OSError) as error:
                self.unreadable(path, explain(error))

    def entries(self, config: Config, *keys: str) -> Iterator[tuple[str, Config]]:
        """What a setting holds by name. One of another shape is reported, never counted as empty."""
        table = config.get(*keys)
        if isinstance(table, dict):
            yield from ((str(name), replace(config, content=entry)) for name, entry in table.items())
        elif table:
            self.unreadable(
                config.path, "This setting has a shape that Guardian does not know.", ".".join(keys)
            )

    def children(self, folder: Path) -> list[Path]:
        try:
            return sorted(folder.iterdir())
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            self.unreadable(folder, explain(error))
            return []

    def folders_with(self, top: Path, *marks: str) -> Iterator[Path]:
        """The outermost folders below `top` that hold one of those files."""
        seen = set()
        waiting = [(child, 1) for child in self.children(top)]
        for folder, depth in waiting:  # It grows meanwhile.
            if folder.name in ("node_modules", ".git") or (real := os.path.realpath(folder)) in seen:
                continue
            seen.add(real)
            if any(os.path.lexists(folder / mark) for mark in marks):
                yield folder
            elif depth < _DEEPEST:
                waiting += [(child, depth + 1) for child in self.children(folder)]

    def skills(self, *tops: Path) -> None:
        for top in tops:
            for folder in self.folders_with(top, "SKILL.md"):
                real = Path(os.path.realpath(folder))
                self.add("skill", real.name, real / "SKILL.md", "available")

    def servers(self, config: Config, *keys: str, on: bool = True, where: str = "") -> None:
        for name, entry in self.entries(config, *keys):
            words = entry.strings("command") + entry.strings("args")
            if len(words) == 1:
                words = _split(words[0])
            worries = self._secrets(entry)
            approved = entry.strings("autoApprove") + entry.strings("alwaysAllow")
            if entry.get("trust") is True or "*" in approved:
                worries.append(concerns.UNASKED)
            if entry.address:
                about = origin(entry.address)
                worries += concerns.of_address(entry.address)
            elif words:
                about = program(words)
                worries += concerns.of_package(fetched_package(words))
                worries += concerns.of_command(shlex.join(words), self._reviewer)
                for url in (word for word in words if word.startswith("http://")):
                    worries += concerns.of_address(url)
            elif isinstance(entry.content, dict):
                about = "started as another file says"
            else:
                self.unreadable(config.path, "This server has a shape that Guardian does not know.", name)
                continue
            self.add("mcp-server", name, config.path, _status(on and entry.is_on), about, worries, where)

    def hooks(self, config: Config, *, on: bool = True) -> None:
        """Under each event is a list of hooks, or of groups that each have a list."""
        for event, groups in self.entries(config, "hooks"):
            if not isinstance(groups.content, list):
                continue  # A setting about hooks.
            inner = [
                Config(config.path, hook)
                for group in groups.content
                if isinstance(group, dict)
                for hook in _as_list(group.get("hooks", group))
            ]
            for number, hook in enumerate(inner):
                command = " ".join(hook.strings("command") + hook.strings("bash") + hook.strings("args"))
                words = _split(command)
                worries = [*self._secrets(hook), *concerns.of_address(hook.address)]
                worries += concerns.of_command(command, self._reviewer) if command else ()
                worries += [concerns.PROJECT_HOOK] * self.in_project(config.path)
                about = program(words) if words else origin(hook.address) if hook.address else ""
                status = _status(on and hook.is_on and config.get("disableAllHooks") is not True)
                self.add("hook-state", event, config.path, status, about, worries, str(number))

    def hook_files(self, *paths: Path) -> None:
        for config in self.configs(*paths):
            self.hooks(config)

    def provider(self, name: str, entry: Config, *, active: bool) -> None:
        address = entry.address or entry.at("options").address
        worries = [*self._secrets(entry), *concerns.of_address(address)]
        worries += [concerns.PROJECT_ADDRESS] * bool(address and self.in_project(entry.path))
        kind: Kind = "model-provider-active" if active else "model-provider"
        status: Status = "enabled" if active else "available" if entry.is_on else "disabled"
        self.add(kind, name, entry.path, status, origin(address) if address else "", worries)

    def providers(self, config: Config, *keys: str, active: object) -> None:
        """`active` is a provider's name, or `provider/model`."""
        chosen = active.partition("/")[0] if isinstance(active, str) else ""
        entries = {name: entry for name, entry in self.entries(config, *keys) if _has_values(entry.content)}
        if chosen and chosen != "auto":
            entries.setdefault(chosen, replace(config, content={}))
        for name, entry in entries.items():
            self.provider(name, entry, active=name == chosen)

    def switches(self, kind: Kind, config: Config, *keys: str) -> None:
        """Plugins or integrations that a setting lists by name."""
        for name, entry in self.entries(config, *keys):
            if isinstance(entry.content, dict) or (kind == "plugin" and isinstance(entry.content, bool)):
                worries = self._secrets(entry)
                if "*" in entry.strings("allowFrom") + entry.strings("allow_from"):
                    worries.append(concerns.OPEN_TO_ALL)
                self.add(kind, name, config.path, _status(entry.is_on), worries=worries)

    def plugins(self, top: Path, *manifests: str, enabled: Table | None = None) -> None:
        """Installed plugins, with the servers, hooks and skills that they bring."""
        for folder in self.folders_with(top, *manifests, ".mcp.json", "hooks/hooks.json"):
            own = list(self.configs(*(folder / manifest for manifest in manifests)))
            name = next((name for config in own for name in config.strings("name")), folder.name)
            on = (enabled or {}).get(name) is not False
            self.add("plugin", name, folder, "available" if on else "disabled")
            for config in own:
                if isinstance(config.get("mcpServers"), dict):  # Or else the path of one of the files below.
                    self.servers(config, "mcpServers", on=on)
                if isinstance(config.get("hooks"), dict):
                    self.hooks(config, on=on)
            for config in self.configs(folder / ".mcp.json", folder / "mcp.json"):
                self.servers(config, *["mcpServers"] * ("mcpServers" in config.content), on=on)
            for config in self.configs(folder / "hooks/hooks.json"):
                self.hooks(config, on=on)
            self.skills(folder / "skills")

    def permission(self, config: Config, name: str, worry: Concern) -> None:
        self.add("permission", name, config.path, worries=[worry])

    def in_project(self, path: Path) -> bool:
        project = self.places.project
        return path.is_relative_to(project) and not self.places.home.is_relative_to(project)

    def is_private(self, path: Path) -> bool:
        """Whether other users are kept out, by the file's mode or its folder's."""
        try:
            return not (path.stat().st_mode & 0o044 and path.parent.stat().st_mode & 0o011)
        except OSError:
            return True

    def _secrets(self, entry: Config) -> list[Concern]:
        shared = self.in_project(entry.path) and ".local." not in entry.path.name
        private = self.is_private(entry.path)
        return list(concerns.of_secrets(entry.content, in_project=shared, private=private))


def _status(on: bool) -> Status:
    return "enabled" if on else "disabled"


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _has_values(entry: Any) -> bool:
    """Some hosts write out every provider that they know, empty."""
    return isinstance(entry, dict) and any(value and value != "auto" for value in entry.values())


def _split(command: str) -> list[str]:
    try:
        return shlex.split(command[:10_000])
    except ValueError:
        return ["", ""]
