import random
from dataclasses import replace

import pytest
from django.db import IntegrityError, transaction

from itembank.accounts.actors import OPERATOR
from itembank.banks.administration import configure
from itembank.errors import Conflict, Forbidden, Refusal
from itembank.items.formats import ShortAnswer, SingleChoice
from itembank.items.lookup import find_version
from itembank.items.models import IssuedId, ItemVersion
from itembank.items.versions import Draft, correct_key, retire, save_draft
from itembank.parameters.history import carry_over, current_records
from itembank.reviews.approval import approve
from tests.builders import draft, give_parameters, make_items, simulate_batch


def edit(version, actor=OPERATOR, **changes):
    changed = replace(Draft.of(version), **(changes or {"title": version.title + "!"}))
    return save_draft(actor, version, changed, revision=version.revision)


def test_items_are_numbered_in_their_domain(bank, maths):
    assert [str(v) for v in make_items(maths, 2)] == ["M0011111", "M0021111"]
    assert str(make_items(bank.domain("reading"))[0]) == "L0011111"


def test_saving_a_draft_uses_up_no_version_and_keeps_each_save(maths):
    [version] = make_items(maths, approved=False)
    edited = edit(edit(version))
    assert (str(edited), edited.revision) == ("M0011111", 3)
    assert [s.snapshot["title"] for s in edited.saves.order_by("pk")] == [
        "A sum",
        "A sum!",
        "A sum!!",
    ]


def test_editing_an_approved_version_starts_the_next_with_no_parameters(maths):
    [first] = make_items(maths)
    give_parameters([first])
    second = edit(first)
    first.refresh_from_db()
    assert (str(second), second.status, first.title) == ("M0011112", "draft", "A sum")
    assert current_records([second]) == {}


def test_answers_freeze_a_draft(maths):
    [version] = make_items(maths, approved=False)
    simulate_batch([version], [0], persons=5)
    assert edit(version).number == 2


def test_an_old_id_still_resolves_after_the_draft_was_classified_anew(bank, maths):
    [version] = make_items(maths, approved=False)
    edit(version, subdomain=maths.subdomain("3"))
    assert str(find_version(bank, "M0011111")) == "M0011311"


def test_the_second_of_two_editors_gets_a_conflict(maths):
    [version] = make_items(maths, approved=False)
    edit(version, title="first")
    with pytest.raises(Conflict, match="changed by someone else"):
        edit(version, title="second")


def test_approval_belongs_to_the_revision_that_was_read(bank, maths):
    [version] = make_items(maths, approved=False)
    edit(version)
    with pytest.raises(Conflict, match="review again"):
        approve(OPERATOR, bank, [(version, 1)])


def test_authors_approve_their_own_items_only_in_a_team_of_one(bank, maths, member):
    both = member("author", "reviewer")
    [version] = make_items(maths, approved=False, actor=both)
    with pytest.raises(Forbidden, match="someone else has to approve"):
        approve(both, bank, [(version, 1)])
    approve(both, configure(OPERATOR, bank, {"self_approval": True}), [(version, 1)])
    assert find_version(bank, str(version)).status == "approved"


def test_a_full_id_field_says_how_to_widen_it_and_old_ids_stay(bank, maths):
    make_items(maths, number=999)
    with pytest.raises(Refusal, match=r"no room for number 1000.*\{number:04\}"):
        make_items(maths)
    wider = bank.id_pattern.replace(":03", ":04")
    bank = configure(OPERATOR, bank, {}, id_pattern=wider)
    assert str(make_items(bank.domain("M"))[0]) == "M10001111"
    assert find_version(bank, "M9991111").item.number == 999


def test_a_key_correction_takes_the_place_of_its_version_and_leaves_a_newer_draft_open(bank, maths):
    [first] = make_items(maths)
    second = edit(first)
    corrected = correct_key(OPERATOR, first, "c")
    assert (corrected.number, corrected.status, corrected.content.response.key) == (
        3,
        "approved",
        2,
    )
    assert first.item.latest == second
    approve(OPERATOR, bank, [(second, 1)])
    assert list(first.item.versions.current()) == [second]


def test_parameters_carry_over_with_a_reason_but_never_across_a_changed_key(maths):
    [first] = make_items(maths)
    give_parameters([first], 0.7)
    second = edit(first)
    with pytest.raises(Refusal, match="Say why"):
        carry_over(OPERATOR, second, " ")
    assert carry_over(OPERATOR, second, "Only the title changed").b == 0.7
    third = edit(second, content=draft(maths, SingleChoice(("3", "4", "5", "6"), 0)).content)
    with pytest.raises(Refusal, match="calibrated anew"):
        carry_over(OPERATOR, third, "It is much the same")


def test_parameters_must_agree_with_the_maximum_score(maths):
    with pytest.raises(Refusal, match="maximum score is 1, but it has 2 steps"):
        give_parameters(make_items(maths), steps=[-1, 1])


@pytest.mark.parametrize(
    "change",
    [
        lambda v: ItemVersion.objects.filter(pk=v.pk).update(title="other"),
        lambda v: ItemVersion.objects.filter(pk=v.pk).update(data={}),
        lambda v: ItemVersion.objects.filter(pk=v.pk).update(frozen=False, status="draft"),
        lambda v: v.parameter_records.update(b=9),
        lambda v: v.saves.all().delete(),
        lambda v: v.item.bank.audit.update(actor="nobody"),
        lambda v: v.item.bank.audit.all().delete(),
    ],
)
def test_the_database_itself_refuses_to_change_what_is_frozen(maths, change):
    [version] = make_items(maths)
    give_parameters([version])
    with pytest.raises(IntegrityError, match="frozen"), transaction.atomic():
        change(version)


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_never_change_a_frozen_version_or_reuse_an_id(bank, maths, seed):
    rng = random.Random(seed)
    items = [version.item for version in make_items(maths, 3, approved=False)]
    steps = [
        edit,
        lambda v: edit(v, demand=maths.demand(str(rng.randint(1, 3)))),
        lambda v: approve(OPERATOR, bank, [(v, v.revision)]),
        lambda v: correct_key(
            OPERATOR, rng.choice(list(v.item.versions.order_by("pk"))), rng.choice("ABCD")
        ),
        lambda v: retire(OPERATOR, v.item, "no longer needed"),
    ]
    frozen, issued = {}, {}
    for _ in range(50):
        try:
            rng.choice(steps)(rng.choice(items).latest)
        except Refusal:
            continue
        for v in ItemVersion.objects.filter(frozen=True):
            now = (v.structured_id, v.title, v.data, v.demand_id)
            assert frozen.setdefault(v.pk, now) == now
        for text, version in IssuedId.objects.values_list("text", "version"):
            assert issued.setdefault(text, version) == version
    assert len(frozen) > 5
    assert {v.structured_id for v in ItemVersion.objects.all()} <= set(issued)


def test_accepted_answers_hold_no_control_characters(maths):
    [version] = make_items(maths, response=ShortAnswer(("a\x00b",), unit="k\x0bm"))
    assert version.content.response == ShortAnswer(("a b",), unit="k m")
