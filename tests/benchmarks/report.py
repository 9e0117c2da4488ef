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


def print_report(figures: list[Figure]) -> None:
    table = Table("Figure", box=box.MARKDOWN)
    for column in get_args(Column):
        table.add_column(column, justify="right")
    table.add_column("Required")
    table.add_column("Goal")
    for figure in figures:
        values = [_number(figure.values.get(column)) for column in get_args(Column)]
        verdicts = [_verdict(bound, figure) for bound in (figure.required, figure.goal)]
        table.add_row(figure.label, *values, *verdicts)
    print(f"\n{_machine()}")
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


def _machine() -> str:
    model = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return (
        f"{model[1] if model else platform.machine()}, {len(psutil.Process().cpu_affinity())} cores, "
        f"{psutil.virtual_memory().total / 1e9:.0f} GB; Linux, Python {platform.python_version()}, "
        f"Ray {version('ray')}, AGW {version('agw')}"
    )
