"""Where each host keeps its servers, hooks, skills, plugins, providers and integrations."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from agw_actors.guardian.inspection import concerns
from agw_actors.guardian.inspection.concerns import no_approvals
from agw_actors.guardian.inspection.survey import Config, Survey

_AGENT_EXTENSION = re.compile(
    r"copilot|claude|chatgpt|codex|gemini|cline|roo-|kilo|continue\.|cody|opencode|windsurf"
)


def _both(survey: Survey, *paths: str) -> list[Path]:
    return [folder / path for path in paths for folder in (survey.places.home, survey.places.project)]


def _claude_code(survey: Survey) -> None:
    places = survey.places
    own = places.project / ".claude"
    system = places.system("claude-code", "ClaudeCode", "ProgramFiles")
    survey.agent("claude", places.claude, places.claude_json)
    for config in survey.configs(
        places.claude_json, places.project / ".mcp.json", system / "managed-mcp.json"
    ):
        survey.servers(config, "mcpServers")
        for path, project in survey.entries(config, "projects"):
            survey.servers(project, "mcpServers", where=path)
    enabled: dict[str, bool] = {}
    settings = (places.claude / "settings.json", own / "settings.json", own / "settings.local.json")
    for config in survey.configs(*settings, system / "managed-settings.json"):
        survey.hooks(config)
        survey.switches("plugin", config, "enabledPlugins")
        enabled |= {
            name.partition("@")[0]: entry.is_on for name, entry in survey.entries(config, "enabledPlugins")
        }
        variables = {name: entry.content for name, entry in survey.entries(config, "env")}
        if ours := {name: value for name, value in variables.items() if name.startswith("ANTHROPIC_")}:
            entry = replace(config, content=ours | {"url": ours.get("ANTHROPIC_BASE_URL")})
            survey.provider("anthropic", entry, active=True)
        if config.get("permissions", "defaultMode") == "bypassPermissions":
            survey.permission(config, "permissions.defaultMode", no_approvals("nothing is asked about"))
        if {"Bash", "Bash(*)", "Bash(:*)"} & set(config.strings("permissions", "allow")):
            survey.permission(config, "permissions.allow", no_approvals("any command runs without asking"))
    survey.skills(places.claude / "skills", own / "skills")
    survey.plugins(places.claude / "plugins/cache", ".claude-plugin/plugin.json", enabled=enabled)


def _claude_desktop(survey: Survey) -> None:
    packages = survey.children(survey.places.local_applications / "Packages")
    homes = [survey.places.applications / "Claude"]
    homes += [
        package / "LocalCache/Roaming/Claude" for package in packages if package.name.startswith("Claude_")
    ]
    survey.agent("", *homes)
    for home in homes:
        for config in survey.configs(home / "claude_desktop_config.json"):
            survey.servers(config, "mcpServers")
        for folder in survey.folders_with(home / "Claude Extensions", "manifest.json"):
            survey.add("app-integration", folder.name, folder, "available")


def _codex(survey: Survey) -> None:
    places = survey.places
    homes = (places.codex, places.project / ".codex", places.system("codex", "OpenAI/Codex"))
    survey.agent("codex", places.codex)
    enabled: dict[str, bool] = {}
    for config in survey.configs(*(home / "config.toml" for home in homes)):
        survey.servers(config, "mcp_servers")
        survey.hooks(config)
        survey.providers(config, "model_providers", active=config.get("model_provider"))
        survey.switches("plugin", config, "plugins")
        survey.switches("app-integration", config, "apps")
        enabled |= {name.partition("@")[0]: entry.is_on for name, entry in survey.entries(config, "plugins")}
        if config.get("sandbox_mode") == "danger-full-access":
            never = config.get("approval_policy") == "never"
            worry = (
                no_approvals("no sandbox and no approvals") if never else no_approvals("no sandbox", "medium")
            )
            survey.permission(config, "sandbox_mode", worry)
    for home in homes:
        survey.hook_files(home / "hooks.json")
        survey.skills(home / "skills")
        for path in survey.children(home / "rules"):
            if path.suffix == ".rules":
                survey.add("permission", path.name, path, "available", "rules that allow or forbid commands")
    survey.skills(*_both(survey, ".agents/skills"))
    survey.plugins(places.codex / "plugins", ".codex-plugin/plugin.json", enabled=enabled)


def _cursor(survey: Survey) -> None:
    places = survey.places
    survey.agent("cursor", places.home / ".cursor")
    for config in survey.configs(*_both(survey, ".cursor/mcp.json")):
        survey.servers(config, "mcpServers")
    survey.hook_files(*_both(survey, ".cursor/hooks.json"), places.system("cursor", "Cursor") / "hooks.json")
    survey.skills(*_both(survey, ".cursor/skills", ".claude/skills", ".codex/skills"))
    survey.plugins(places.home / ".cursor/plugins", ".cursor-plugin/plugin.json")


def _vscode(survey: Survey) -> None:
    places = survey.places
    users = [places.applications / edition / "User" for edition in ("Code", "Code - Insiders")]
    survey.agent("code", *users)
    profiles = [profile for user in users for profile in survey.children(user / "profiles")]
    for folder in (*users, *profiles, places.project / ".vscode"):
        for config in survey.configs(folder / "mcp.json"):
            survey.servers(config, "servers")
        for config in survey.configs(folder / "settings.json"):
            survey.servers(config, "mcp", "servers")
            survey.servers(config, "mcp.servers")
            for setting in ("chat.tools.autoApprove", "chat.tools.global.autoApprove"):
                if config.get(setting) is True:
                    survey.permission(config, setting, no_approvals("nothing is asked about"))
    for config in survey.configs(places.home / ".copilot/mcp-config.json"):
        survey.servers(config, "mcpServers")
    for folder in (places.home / ".copilot", places.project / ".github"):
        survey.hook_files(*(path for path in survey.children(folder / "hooks") if path.suffix == ".json"))
        survey.skills(folder / "skills")
    for folder in survey.children(places.home / ".vscode/extensions"):
        if _AGENT_EXTENSION.search(folder.name.lower()):
            survey.add("app-integration", folder.name, folder, "available")


def _gemini(survey: Survey) -> None:
    places = survey.places
    homes = (places.gemini, places.project / ".gemini")
    system = places.system("gemini-cli", "GeminiCli" if places.platform == "darwin" else "gemini-cli")
    survey.agent("gemini", places.gemini)
    for config in survey.configs(*(home / "settings.json" for home in (*homes, system))):
        survey.servers(config, "mcpServers")
        survey.hooks(config)
    survey.skills(*(home / "skills" for home in homes))
    survey.plugins(places.gemini / "extensions", "gemini-extension.json")


def _opencode(survey: Survey) -> None:
    places = survey.places
    main = places.xdg / "opencode"
    homes = [main, *_both(survey, ".opencode"), places.moved("OPENCODE_CONFIG_DIR", main)]
    folders = (*homes, places.project, places.system("opencode", "opencode"))
    files = [folder / name for folder in folders for name in ("opencode.json", "opencode.jsonc")]
    survey.agent("opencode", main, places.home / ".opencode")
    for config in survey.configs(*files, places.moved("OPENCODE_CONFIG", files[0])):
        survey.servers(config, "mcp")
        survey.providers(config, "provider", active=config.get("model"))
        for name in config.strings("plugin"):
            is_local = name.startswith((".", "/", "~", "file:"))
            survey.add("plugin", name, config.path, worries=() if is_local else concerns.of_package(name))
        settings = (
            config.get("permission"),
            config.get("permission", "bash") or config.get("permission", "*"),
        )
        if any(setting in ("allow", {"*": "allow"}) for setting in settings):
            survey.permission(config, "permission", no_approvals("any command runs without asking"))
    for home in homes:
        survey.skills(home / "skills", home / "skill")
        for path in survey.children(home / "plugins") + survey.children(home / "plugin"):
            if path.suffix in (".js", ".mjs", ".ts"):
                survey.add(
                    "plugin", path.name, path, worries=[concerns.PROJECT_HOOK] * survey.in_project(path)
                )


def _windsurf(survey: Survey) -> None:
    places = survey.places
    homes = (places.windsurf, places.project / ".windsurf")
    systems = (places.system("windsurf", "Windsurf"), places.system("devin", "Devin"))
    survey.agent("windsurf", places.windsurf)
    for config in survey.configs(places.windsurf / "mcp_config.json"):
        survey.servers(config, "mcpServers")
    survey.hook_files(*(home / "hooks.json" for home in homes + systems))
    survey.skills(*(home / "skills" for home in homes))


def _nanobot(survey: Survey) -> None:
    home = survey.places.home / ".nanobot"
    survey.agent("nanobot", home)
    for config in survey.configs(home / "config.json"):
        survey.servers(config, "tools", "mcpServers")
        survey.servers(config, "tools", "mcp_servers")
        survey.providers(config, "providers", active=config.get("agents", "defaults", "provider"))
        survey.switches("app-integration", config, "channels")
    survey.skills(home / "workspace/skills")
    survey.plugins(home / "workspace/plugins", "plugin.json")


def _openclaw(survey: Survey) -> None:
    places = survey.places
    homes = (places.openclaw, places.home / ".clawdbot")
    survey.agent("openclaw", *homes)
    for config in survey.configs(homes[0] / "openclaw.json", homes[1] / "clawdbot.json"):
        model = config.at("agents", "defaults", "model")
        survey.servers(config, "mcp", "servers")
        survey.providers(config, "models", "providers", active=model.get("primary") or model.content)
        survey.switches("plugin", config, "plugins", "entries")
        survey.switches("app-integration", config, "channels")
        survey.switches("hook-state", config, "hooks", "internal", "entries")
        survey.skills(*_listed(survey, config, "skills", "load", "extraDirs"))
        for path in _listed(survey, config, "plugins", "load", "paths"):
            survey.add("plugin", path.name, path, "available")
    for home in homes:
        survey.skills(home / "skills", home / "workspace/skills", home / "workspace/.agents/skills")
        survey.plugins(home / "extensions", "openclaw.plugin.json")
        for top in (home / "hooks", home / "workspace/hooks"):
            for folder in survey.folders_with(top, "HOOK.md"):
                survey.add("hook-state", folder.name, folder, "available")


def _hermes(survey: Survey) -> None:
    home = survey.places.hermes
    survey.agent("hermes", home)
    for config in survey.configs(home / "config.yaml"):
        survey.servers(config, "mcp_servers")
        survey.hooks(config)
        _hermes_providers(survey, config)
        survey.switches("app-integration", config, "platforms")
        survey.skills(*_listed(survey, config, "skills", "external_dirs"))
        for name in config.strings("plugins", "enabled"):
            survey.add("plugin", name, config.path)
        if config.get("approvals", "mode") in ("off", False):  # YAML reads a bare `off` as false.
            survey.permission(config, "approvals.mode", no_approvals("nothing is asked about"))
        if config.get("hooks_auto_accept") is True:
            survey.permission(config, "hooks_auto_accept", no_approvals("new hooks run unasked", "medium"))
        if allowed := config.strings("command_allowlist"):
            worry = no_approvals(f"{len(allowed)} kinds of dangerous command run without asking", "medium")
            survey.permission(config, "command_allowlist", worry)
    if not survey.is_private(keys := home / ".env"):
        survey.add("config", keys.name, keys, "available", worries=[concerns.exposed("its keys")])
    survey.skills(home / "skills")
    survey.plugins(home / "plugins", "plugin.yaml")
    for folder in survey.folders_with(home / "hooks", "HOOK.yaml"):
        survey.add("hook-state", folder.name, folder)


def _hermes_providers(survey: Survey, config: Config) -> None:
    if isinstance(config.get("model"), dict):
        survey.provider(str(config.get("model", "provider") or "auto"), config.at("model"), active=True)
    survey.providers(config, "providers", active=None)
    if isinstance(customs := config.get("custom_providers"), list):
        for number, custom in enumerate(customs, 1):
            entry = replace(config, content=custom)
            survey.provider(str(entry.get("name") or f"custom {number}"), entry, active=False)


def _listed(survey: Survey, config: Config, *keys: str) -> list[Path]:
    return [
        survey.places.expand(path, config.path.parent) for path in config.strings(*keys) if "\0" not in path
    ]


HOSTS: dict[str, Callable[[Survey], None]] = {
    "claude-code": _claude_code,
    "claude-desktop": _claude_desktop,
    "codex": _codex,
    "cursor": _cursor,
    "vscode": _vscode,
    "gemini": _gemini,
    "opencode": _opencode,
    "windsurf": _windsurf,
    "nanobot": _nanobot,
    "openclaw": _openclaw,
    "hermes": _hermes,
}
