from functools import partial

import numpy as np
import pytest
from django.core.management import CommandError

from itembank.accounts.actors import OPERATOR
from itembank.analyses import calibrating
from itembank.analyses.models import Run
from itembank.items.versions import retire
from itembank.parameters.models import Adoption, ParameterRecord
from tests.analyses.data import DIFFICULTIES, by_id, draw, store, store_miskeyed
from tests.builders import make_items, simulate_batch


def test_nothing_is_adopted_unless_asked(pilot, calibrate, adopted):
    calibrate()
    assert adopted() == {}


def test_the_first_adoption_gives_the_scale_its_population(items, calibrate, command, adopted):
    batch = simulate_batch(items, DIFFICULTIES, sd=1.6)
    result = calibrate("--adopt")
    assert command("scale", "main", "--domain", "M")["variance"] == result["variance"]
    assert {id: row["b"] for id, row in by_id(result).items()} == {
        id: values["b"] for id, values in adopted().items()
    }
    assert ParameterRecord.objects.first().batches == [batch.pk]


def test_anchors_are_not_adopted_again(maths, banked, calibrate):
    new = make_items(maths)
    simulate_batch(banked + new, np.r_[DIFFICULTIES, 0])
    assert calibrate("--adopt")["adopted"] == [str(new[0])]
    assert Adoption.objects.count() == len(banked) + 1


def test_a_run_that_defined_the_scale_can_be_adopted_in_parts(items, pilot, calibrate, command):
    adopt = partial(command, "adopt", "main", calibrate()["run"])
    assert adopt(items[0])["adopted"] == [str(items[0])]
    assert adopt()["adopted"] == list(map(str, items[1:]))
    assert adopt()["adopted"] == []


def test_a_thin_estimate_is_adopted_by_name(items, rng, calibrate, command, adopted):
    store(items, draw(rng, DIFFICULTIES, 25))
    result = calibrate("--adopt")
    assert result["adopted"] == []
    command("adopt", "main", result["run"], items[5])
    assert adopted()[str(items[5])]["n"] == 25


def test_an_older_run_does_not_overwrite_newer_parameters_unasked(
    banked, pilot, calibrate, command
):
    older = calibrate("--reestimate", banked[0])
    calibrate("--reestimate", banked[0], "--adopt")
    [held] = command("adopt", "main", older["run"])["not_adopted"]
    assert "other parameters after this run" in held["reason"]


def test_a_retired_item_is_not_adopted(items, pilot, calibrate, command):
    result = calibrate()
    retire(OPERATOR, items[0].item, "outdated")
    with pytest.raises(CommandError, match="retired"):
        command("adopt", "main", result["run"], items[1], items[0])
    assert not Adoption.objects.exists()


def test_a_free_run_on_a_scale_is_refused_before_fitting(bank, banked, pilot, calibrate):
    with pytest.raises(CommandError, match="Link it to the scale"):
        calibrate("--free", "--adopt")
    assert not bank.jobs.exists()


def test_a_free_run_on_a_scale_cannot_be_adopted_later(banked, pilot, calibrate, command):
    with pytest.raises(CommandError, match="Link it to the scale"):
        command("adopt", "main", calibrate("--free")["run"])


def test_an_unanchored_run_is_blocked_once_another_has_defined_the_scale(pilot, calibrate, command):
    earlier = calibrate(model="2pl")
    calibrate("--adopt")
    with pytest.raises(CommandError, match="got its scale after this run"):
        command("adopt", "main", earlier["run"])


def test_a_run_that_did_not_converge_says_so_and_is_blocked(
    pilot, calibrate, command, monkeypatch, storage
):
    monkeypatch.setattr(calibrating, "calibrate", partial(calibrating.calibrate, max_iterations=1))
    with pytest.raises(CommandError, match="did not converge"):
        calibrate("--adopt", model="2pl")
    assert not Run.objects.exists() and not list(storage.glob("runs/*/*"))
    result = calibrate(model="2pl")
    assert result["converged"] is False
    with pytest.raises(CommandError, match="did not converge"):
        command("adopt", "main", result["run"])


def test_a_key_correction_makes_the_runs_that_used_the_old_key_stale(
    maths, items, rng, calibrate, command
):
    store_miskeyed(rng, items)
    simulate_batch(items[1:], DIFFICULTIES[1:], name="without it")
    used, unaffected = calibrate("--batch", "pilot"), calibrate("--batch", "without it")
    command("correct-key", "main", items[0], "C")
    stale = {run["run"]: run["stale"] for run in command("runs", "main")["runs"]}
    assert stale == {used["run"]: True, unaffected["run"]: False}
    with pytest.raises(CommandError, match="stale"):
        command("adopt", "main", used["run"])


def test_running_again_after_a_key_correction_uses_the_rescored_answers(
    items, rng, calibrate, command
):
    store_miskeyed(rng, items)
    before = calibrate(model="2pl")
    corrected = command("correct-key", "main", items[0], "C")["id"]
    after = command("run-again", "main", before["run"])
    assert by_id(before)[str(items[0])]["a"] < 0 < by_id(after)[corrected]["a"]
    assert (after["stale"], by_id(after)[corrected]["n"]) == (False, 500)


def test_another_rule_for_omissions_makes_a_run_stale(bank, pilot, calibrate, command):
    calibrate()
    bank.settings = {"omission_seconds": 10}
    bank.save()
    assert command("runs", "main")["runs"][0]["stale"]


def test_an_item_whose_key_is_in_question_is_adopted_only_by_name(items, rng, command, calibrate):
    store_miskeyed(rng, items)
    command("analyze", "main", "--batch", "pilot")
    result = calibrate("--adopt")
    [left] = result["not_adopted"]
    assert left["id"] == str(items[0]) and "key is in question" in left["reason"]
    assert command("adopt", "main", result["run"], items[0])["adopted"] == [str(items[0])]
