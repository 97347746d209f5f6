from itembank.imports.responses import ResponseFile
from tests.builders import make_items


def test_overlapping_files_that_are_imported_at_once_count_once(
    bank, maths, command, tmp_path, monkeypatch
):
    [item] = make_items(maths)
    rows = ["person,item,score,date", *(f"p{n},{item},{n % 2},2026-03-02" for n in range(8))]
    (tmp_path / "early.csv").write_text("\n".join(rows[:6]))
    (tmp_path / "whole.csv").write_text("\n".join(rows))

    def overtaken(file):
        monkeypatch.undo()
        read = file.read()
        command("import-responses", "main", tmp_path / "early.csv")
        return read

    monkeypatch.setattr(ResponseFile, "read", overtaken)
    command("import-responses", "main", tmp_path / "whole.csv")
    assert dict(bank.batches.values_list("name", "responses")) == {"early": 5, "whole": 3}
