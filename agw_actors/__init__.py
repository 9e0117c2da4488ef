"""The gateway: its rules, storage, adapters and actors."""

import sys

# httpx does without its own command line, which would load Rich, Pygments and Click into every process.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
