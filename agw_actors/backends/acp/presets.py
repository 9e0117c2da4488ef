"""The command lines of well-known ACP programs."""

PRESETS: dict[str, tuple[str, ...]] = {
    "claude": ("claude-agent-acp",),
    "codex": ("codex-acp",),
    "gemini": ("gemini", "--acp"),
    "qwen": ("qwen", "--acp"),
    "kimi": ("kimi", "acp"),
    "opencode": ("opencode", "acp"),
    "hermes": ("hermes", "acp"),
    "openclaw": ("openclaw", "acp"),
}
