from collections import Counter

import numpy as np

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


def test_the_command_tells_of_the_tasks_that_its_batch_opened(maths, command, tmp_path):
    *sound, miskeyed = make_items(maths, 8)
    rng = np.random.default_rng(1)
    rows = ["person,item,answer"]
    for person, ability in enumerate(rng.normal(0, 1.5, 300)):
        for item in (*sound, miskeyed):
            right = "A" if item is miskeyed else "B"
            knows = ability + rng.logistic() > 0
            rows.append(f"{person},{item},{right if knows else rng.choice(list('ABCD'))}")
    (tmp_path / "pilot.csv").write_text("\n".join(rows))
    result = command("import-responses", "main", tmp_path / "pilot.csv")
    assert [job["state"] for job in result["followed_by"]] == ["done"]
    assert result["new_tasks"] == Counter(
        task["kind"] for task in command("tasks", "main")["tasks"]
    )
    assert result["new_tasks"]["likely_miskey"] == 1
