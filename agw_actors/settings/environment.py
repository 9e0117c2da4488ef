"""What the programs that AGW starts are given of the user's environment."""

from collections.abc import Collection, Iterable, Mapping

from agw_actors.domain.team import VARIABLE


def for_programs(environment: Mapping[str, str], secret_variables: Collection[str]) -> dict[str, str]:
    return {
        name: value
        for name, value in environment.items()
        if not name.startswith(("RAY_", "AGW_")) and name not in secret_variables
    }


def variables_in(values: Iterable[object]) -> frozenset[str]:
    return frozenset(name for value in values if isinstance(value, str) for name in VARIABLE.findall(value))
