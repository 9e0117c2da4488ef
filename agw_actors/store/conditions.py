"""WHERE clauses made of the filters that were given."""

from collections.abc import Iterable


def all_of(filters: Iterable[tuple[str, object]]) -> tuple[str, list[object]]:
    """Each condition has one `?`, and is left out if its value is None. Gives the SQL and its parameters."""
    given = [(condition, value) for condition, value in filters if value is not None]
    return " AND ".join(condition for condition, _ in given) or "true", [value for _, value in given]
