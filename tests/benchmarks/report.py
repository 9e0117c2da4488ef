"""The machine and the figures, as Markdown that can go straight into the docs."""

import platform
import re
from importlib.metadata import version
from pathlib import Path
from typing import get_args

import psutil
from rich import box
from rich.console import Console
from rich.table import Table

from tests.benchmarks.figures import Bound, Column, Figure


def print_machine() -> None:
    model = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    print(
        f"{model[1] if model else platform.machine()}, {len(psutil.Process().cpu_affinity())} cores, "
        f"{psutil.virtual_memory().total / 1e9:.0f} GB; Linux, Python {platform.python_version()}, "
        f"Ray {version('ray')}, AGW {version('agw')}"
    )


def print_section(name: str, figures: list[Figure]) -> None:
    """Without the columns that it leaves empty."""
    cells = {column: [_number(each.values.get(column)) for each in figures] for column in get_args(Column)}
    cells["Required"] = [_verdict(figure.required, figure) for figure in figures]
    cells["Goal"] = [_verdict(figure.goal, figure) for figure in figures]
    filled = {heading: column for heading, column in cells.items() if any(column)}
    table = Table(f"`{name}`", *filled, box=box.MARKDOWN)
    for figure, *row in zip(figures, *filled.values(), strict=True):
        table.add_row(figure.label, *row)
    Console(width=200).print(table)  # A wrapped row would not be Markdown.


def _number(value: float | None) -> str:
    if value is None:
        return ""
    decimals = 2 if value < 10 else 1 if value < 100 else 0
    return f"{value:,.{decimals}f}"


def _verdict(bound: Bound | None, figure: Figure) -> str:
    if bound is None:
        return ""
    met = bound.holds_for(figure.values["AGW"])
    return f"{bound.wording}: " + ("[green]met[/]" if met else "[red]not met[/]")
