"""What is measured. Each module's `start(stage)` runs a fresh one for the length of a `with` block."""

from tests.benchmarks.systems import acp, agw, direct, hermes, nanobot, openclaw, opencode

ANSWERING = {"Model": direct.start, "nanobot": nanobot.start, "AGW": agw.start}
# Each of these also has the `agent_settings` with which AGW uses it.
BACKENDS = {
    "opencode": opencode.start,
    "nanobot": nanobot.start,
    "hermes": hermes.start,
    "acp": acp.start,
    "openclaw": openclaw.start,
}
