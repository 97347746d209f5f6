"""Items in PowerPoint decks."""

from itembank.imports.decks.reading import read_deck
from itembank.imports.decks.template import template_deck
from itembank.imports.decks.writing import DeckItem, write_deck

__all__ = ["DeckItem", "read_deck", "template_deck", "write_deck"]
