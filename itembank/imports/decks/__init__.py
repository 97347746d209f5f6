"""Items in PowerPoint decks."""

from itembank.imports.decks.reading import read_deck

__all__ = ["read_deck"]
