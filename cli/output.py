"""Printing for people."""

import json
import sys
import unicodedata
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from agw_actors.domain.texts import duration

# Escape sequences in an agent's text could rewrite the screen or fill the clipboard.
_CONTROLS = {code: None for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t"}


def plain(text: str) -> str:
    return text.translate(_CONTROLS)


def shortened(text: str, length: int = 70) -> str:
    """On one line."""
    line = " ".join(plain(text).split())
    return line if len(line) <= length else f"{line[:length]}…"


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, ensure_ascii=False))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    cells = [[" ".join(plain(cell).split()) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print(
            "  ".join(
                cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
            ).rstrip()
        )


def print_agents(agents: list[dict[str, Any]], *, running: bool) -> None:
    if not agents:
        print("No agents. `agw agent add` adds one.")
        return
    rows = [("AGENT", "TYPE", "STATE", "RUNNING", "QUEUED", "DETAIL")]
    for agent in agents:
        status = agent["status"]
        name = agent["name"] + " (master)" * agent["is_master"]
        state, detail = _state_of(agent, running)
        rows.append((name, agent["type"], state, str(status["running"]), str(status["queued"]), detail))
    print_table(rows)


def print_channels(channels: list[dict[str, Any]], *, running: bool) -> None:
    if not channels:
        print("No channels. `agw channel add feishu` adds one.")
        return
    rows = [("CHANNEL", "TYPE", "STATE", "OWNERS", "PAIRING CODE", "CALLS", "PONG", "EVENT", "DETAIL")]
    for channel in channels:
        status = channel["status"]
        state, detail = _state_of(channel, running)
        rows.append(
            (
                channel["name"],
                channel["type"],
                state,
                str(len(channel["owners"])),
                channel["pairing_code"],
                f"{status['calls_this_month']:,}"
                + f"/{channel['monthly_quota']:,}" * bool(channel["monthly_quota"]),
                _ago(status["last_pong_at"]),
                _ago(status["last_event_at"]),
                detail,
            )
        )
    print_table(rows)


def _state_of(item: dict[str, Any], running: bool) -> tuple[str, str]:
    if running or not item["enabled"]:
        return item["status"]["state"], item["status"]["detail"]
    return "stopped", "AGW is not running"


def _ago(moment: str | None) -> str:
    if moment is None:
        return "-"
    return f"{duration('en', (datetime.now(UTC) - datetime.fromisoformat(moment)).total_seconds())} ago"


def print_qr_code(url: str) -> None:
    import qrcode  # type: ignore[import-untyped]

    code = qrcode.QRCode(border=2, error_correction=qrcode.ERROR_CORRECT_L)
    code.add_data(url)
    code.print_ascii(tty=sys.stdout.isatty())


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
