"""Time every feature by page, by API and by command, at three sizes and on both databases."""
