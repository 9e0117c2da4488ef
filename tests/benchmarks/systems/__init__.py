"""What is measured. Each module's `start(stage)` runs a fresh one for the length of a `with` block."""

from tests.benchmarks.systems import agw, direct, nanobot

ANSWERING = {"Model": direct.start, "nanobot": nanobot.start, "AGW": agw.start}
