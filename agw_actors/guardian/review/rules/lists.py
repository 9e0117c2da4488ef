"""Long lists of names read best as running text."""


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())
