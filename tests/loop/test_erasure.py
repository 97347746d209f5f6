import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError

from itembank.accounts.actors import OPERATOR
from itembank.analyses.runs import is_stale
from itembank.analyses.score_files import download_scores
from itembank.errors import Refusal
from itembank.imports.orders import responses_order
from itembank.items.formats import Essay
from itembank.jobs.work import run_now
from itembank.responses.batches import read_batch
from tests.builders import give_parameters, make_batch, make_items
from tests.samples import B, wide_answers


def bring(bank, table):
    return run_now(OPERATOR, bank, responses_order(ContentFile(table.encode(), "answers.csv")))


@pytest.fixture
def batch(bank, maths):
    give_parameters(make_items(maths, len(B)), B)
    header, *rows = wide_answers(persons=60).splitlines()
    bring(bank, "\n".join([f"{header},group", *(f"{r},{'xy'[n % 2]}" for n, r in enumerate(rows))]))
    return bank.batches.get()


def test_pseudonyms_covariates_and_scores_leave_the_storage(
    bank, batch, command, storage, django_capture_on_commit_callbacks
):
    command("scores", "main", "--domain", "M", "--out", storage.parent / "scores.csv")
    run, before = bank.runs.get(kind="scores"), read_batch(batch)
    with django_capture_on_commit_callbacks(execute=True):
        erased = command("erase-persons", "main", "--batch", "answers")
    assert (erased["covariates"], erased["score_runs"]) == (["group"], [run.pk])
    assert not (storage / batch.file).exists() and not (storage / run.persons_file).exists()
    after = read_batch(bank.batches.get())
    assert not set(after["person"]) & set(before["person"])
    assert b"covariate" not in (storage / bank.batches.get().file).read_bytes()
    with pytest.raises(Refusal, match="erased"):
        download_scores(OPERATOR, bank.runs.get(pk=run.pk))
    assert command("verify")["orphaned"] == []
    with pytest.raises(CommandError, match="already"):
        command("erase-persons", "main", "--batch", "answers")


def test_an_erased_batch_calibrates_as_before(bank, batch, command):
    def difficulties():
        found = command("calibrate", "main", "--domain", "M", "--model", "rasch", "--free")
        return [item["b"] for item in found["items"]]

    before = difficulties()
    command("erase-persons", "main", "--batch", "answers")
    assert not is_stale(bank.runs.first())
    np.testing.assert_allclose(difficulties(), before, atol=1e-4)  # only the sums' order differs


def test_the_text_of_essays_goes_and_their_scores_stay(bank, maths, command):
    [essay] = make_items(maths, response=Essay(points=3))
    make_batch([essay], {"person": [1], "version": [essay.pk], "answer": ["I am"], "score": [2]})
    command("erase-persons", "main", "--batch", "batch")
    assert read_batch(bank.batches.get()).select("answer", "score").rows() == [(None, 2)]


def test_erased_answers_are_not_counted_again_but_new_ones_are(bank, batch, command):
    command("erase-persons", "main", "--batch", "answers")
    others = wide_answers(2, persons=40).replace("2026-02", "2026-01").splitlines()[1:]
    assert bring(bank, "\n".join([wide_answers(persons=60), *others]))["persons"] == 40
    assert bring(bank, wide_answers(3, persons=90).replace("2026-03", "2026-01"))["persons"] == 90


def test_the_page_asks_first_and_the_erasure_is_audited(bank, batch, signed_in):
    client, path = signed_in("maintainer"), f"/banks/main/responses/{batch.pk}/erase/"
    assert "group" in client.get(path).text and not bank.batches.get().erased_at
    assert "Person data erased on" in client.post(path, follow=True).text
    assert bank.audit.get(verb__startswith="erased").user == client.actor.user


def test_only_a_maintainer_erases_through_the_api(batch, signed_in):
    path = f"/api/banks/main/batches/{batch.pk}/erase-persons/"
    assert signed_in("reviewer").post(path).status_code == 403
    assert signed_in("maintainer").post(path).json()["persons"] == 60
