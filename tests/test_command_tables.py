import io

from itembank.commands.base import ProductCommand


class Terminal(io.StringIO):
    def isatty(self):
        return True


def shown(output):
    row = {"id": "007", "at": "2027-01-02T17:27:24.405906Z", "stale": False, "why": "word " * 20}
    ProductCommand(stdout=output).table([row], *row, "empty")
    return output.getvalue().splitlines()


def test_a_table_wraps_on_a_terminal_and_not_in_a_pipe(monkeypatch, settings):
    monkeypatch.setenv("COLUMNS", "70")
    settings.TIME_ZONE = "Europe/Berlin"
    header, _rule, line = shown(io.StringIO())
    assert header.split() == ["id", "at", "stale", "why"]
    assert line.split() == ["007", "2027-01-02", "18:27", "no", *["word"] * 20]
    wrapped = shown(Terminal())
    assert max(map(len, wrapped)) <= 70 and "".join(wrapped).count("word") == 20
