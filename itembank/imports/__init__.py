"""Reading the files that people bring: decks, item tables and responses."""
