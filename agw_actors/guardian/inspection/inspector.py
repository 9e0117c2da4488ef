"""Surveys every host, and remembers the result for a short while."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from agw_actors.guardian.inspection.findings import RISKS, Finding
from agw_actors.guardian.inspection.hosts import HOSTS
from agw_actors.guardian.inspection.survey import Survey
from agw_actors.guardian.places import Places

CACHE_SECONDS = 30
_MOST_CACHED = 16


class Inspector:
    def __init__(self, places: Places) -> None:
        self._places = places
        self._cache: dict[tuple[Path, ...], tuple[float, list[Finding]]] = {}

    def inspect(
        self, roots: Sequence[Path] = (), max_age: float = CACHE_SECONDS
    ) -> tuple[list[Finding], bool]:
        """The findings, riskiest first, and whether they are from the cache. `roots` are further projects."""
        projects = tuple(dict.fromkeys([self._places.project, *roots]))
        started = time.monotonic()
        if (cached := self._cache.get(projects)) and started - cached[0] < max_age:
            return cached[1], True
        found: dict[tuple[str, str, str], Finding] = {}
        for project in projects:
            survey = Survey(replace(self._places, project=project), found)
            for survey.host, read in HOSTS.items():
                read(survey)
        findings = sorted(
            found.values(), key=lambda finding: (RISKS.index(finding.risk), finding.status != "enabled")
        )
        # Replaced whole, as other threads may be reading it.
        self._cache = dict(list(self._cache.items())[1 - _MOST_CACHED :]) | {projects: (started, findings)}
        return findings, False
