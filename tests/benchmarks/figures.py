"""What a section reports."""

import math
from dataclasses import dataclass
from typing import Literal

Column = Literal["Model", "nanobot", "Bare", "Direct", "cc-safety-net", "AGW"]


@dataclass(frozen=True)
class Bound:
    wording: str
    lowest: float = -math.inf
    highest: float = math.inf

    def holds_for(self, value: float) -> bool:
        return self.lowest <= value <= self.highest


def at_least(limit: float) -> Bound:
    return Bound(f">= {limit}", lowest=limit)


def at_most(limit: float) -> Bound:
    return Bound(f"<= {limit}", highest=limit)


def under(limit: float) -> Bound:
    return Bound(f"< {limit:.1f}", highest=math.nextafter(limit, -math.inf))


@dataclass(frozen=True)
class Figure:
    """One row of the table. Its bounds apply to AGW's value."""

    label: str
    values: dict[Column, float]
    required: Bound | None = None
    goal: Bound | None = None

    @property
    def fails(self) -> bool:
        return self.required is not None and not self.required.holds_for(self.values["AGW"])


@dataclass(frozen=True)
class Target:
    label: str
    goal: Bound | None = None
    required: Bound | None = None

    def measured(self, value: float) -> Figure:
        return Figure(self.label, {"AGW": value}, self.required, self.goal)
