"""Names of tracks and cell lines match in any case."""

from collections.abc import Collection


def spelling_in(names: Collection[str], name: str) -> str | None:
    """The one of the names that is meant. Where several differ only in case, the exact one wins."""
    if name in names:
        return name
    return next((known for known in names if known.lower() == name.lower()), None)


def counterpart(name: str, beside: Collection[str], others: Collection[str]) -> str | None:
    """The `spelling_in` the others, unless that is the name of another one beside this."""
    found = spelling_in(others, name)
    return found if found == name or found not in beside else None
