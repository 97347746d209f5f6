from datetime import date

import pytest
from msgspec.structs import replace
from PIL import Image

from itembank.accounts.actors import OPERATOR
from itembank.items import rights, stimuli
from itembank.items.content import Content, SlidePicture
from itembank.items.formats import Essay, Matrix, MultipleChoice, ShortAnswer, SingleChoice
from itembank.items.lookup import find_version
from itembank.items.media import adding_media
from itembank.items.models import ItemVersion, Status, WorkingCopy
from itembank.items.pictures import Picture
from itembank.items.versions import Draft, NewItem, create_items
from itembank.parameters.history import current_records
from itembank.pools.releases import create_release
from itembank.responses.scoring import score_batches
from itembank.reviews.approval import approve
from tests.builders import CHOICE, give_parameters, make_batch, make_items
from tests.exports.releases import exported
from tests.pages.editing import Window

FIGURE = Picture.of(Image.new("RGB", (4, 3), "teal"))
ILLUSTRATED = {
    "pages": (f'<div><img width="40" src="media/{FIGURE.name}" alt="A box">\r\n</div>',),
    "slides": (SlidePicture(FIGURE.name),),
}


@pytest.fixture
def author(signed_in):
    return signed_in("author")


@pytest.fixture
def maintainer(signed_in):
    return signed_in("maintainer")


@pytest.fixture
def calibrated(maths):
    [version] = make_items(maths)
    give_parameters([version], b=0.7)
    return version


def stored(maths, content, *, approved=True, **fields):
    new = Draft("Stored", maths.subdomain("1"), maths.demand("1"), content)
    with adding_media(maths.bank, [FIGURE]):
        [version] = create_items(OPERATOR, maths.bank, [NewItem(new, **fields)])
    if approved:
        approve(OPERATOR, maths.bank, [(version, 1)])
    return version


EVERY_KIND = [
    Content(question="<p>Which?</p>", response=CHOICE, **ILLUSTRATED),
    Content(question="Which?", response=MultipleChoice(("a", "<p>b</p>", ""), (0, 2), True)),
    Content(question="Which?", response=Matrix(("yes", "no"), ("r", "s"), (1, 0))),
    Content(question="How far?", response=ShortAnswer((" 0,3", "12"), 1e-7, unit="cm")),
    Content(question="Who?", response=ShortAnswer(("a | b",), case_sensitive=True)),
    Content(question="Why?", response=Essay(4), points=3),
    Content(response=SingleChoice(("",) * 4, 2)),
    Content(points=3),
]


@pytest.mark.parametrize("content", EVERY_KIND)
def test_only_what_the_author_changes_is_changed(bank, maths, author, content):
    version = stored(maths, content)
    assert Window.on(author, version).save(bank) == version
    assert Window.on(author, version).type(title=" Stored ").save(bank) == version
    renamed = Window.on(author, version).type(title="Renamed").save(bank)
    assert (renamed.number, renamed.data) == (2, version.data)


def test_an_item_with_no_content_gets_other_points_or_a_text(bank, maths, author):
    version = stored(maths, Content(points=3), approved=False)
    assert Window.on(author, version).type(points=2).save(bank).content == Content(points=2)
    essay = Window.on(author, version).type(format="essay", question="<p>Why?</p>").save(bank)
    assert (essay.content.response, essay.content.text) == (Essay(2), "Why?")


def test_an_edit_keeps_media_rights_and_enemies_and_leaves_the_frozen_version(bank, maths, author):
    version = stored(maths, EVERY_KIND[0])
    [enemy] = make_items(maths)
    version.item.enemies.add(enemy.item)
    rights.set_rights(OPERATOR, bank, [version.item], "A study", rights.Terms(holder="Them"))
    edited = Window.on(author, version).type(question="<p>Which one?</p>").save(bank)
    assert edited.content == replace(version.content, question="<p>Which one?</p>", slides=())
    assert (edited.item.rights.holder, edited.item.enemies.get()) == ("Them", enemy.item)
    assert ItemVersion.objects.get(pk=version.pk).data == version.data


def test_the_editor_names_the_releases_and_their_exports_keep_their_bytes(
    bank, maths, author, calibrated
):
    release = create_release(OPERATOR, maths, "Spring")
    before = exported(release, "qti3").files
    window = Window.on(author, calibrated)
    assert ">Spring</a>" in window.page.text
    window.type(question="<p>New</p>").save(bank, decision="anew")
    assert exported(release, "qti3").files == before
    later = create_release(OPERATOR, maths, "Summer").items.get()
    assert (later.version, later.record.b) == (calibrated, 0.7)


def test_an_open_draft_saves_itself_once_it_is_complete(bank, maths, author):
    [version] = make_items(maths, approved=False)
    window = Window.on(author, version).type(question="<p>New</p>", key=[])
    assert "There is no key yet" in window.send("autosave")["hints"]
    assert version.item.latest.revision == 1
    window.type(key=[2]).send("autosave")
    assert (version.item.latest.content.text, WorkingCopy.objects.count()) == ("New", 0)


@pytest.mark.parametrize("status", [Status.IN_REVIEW, Status.APPROVED])
def test_typing_alone_neither_ends_a_review_nor_starts_a_version(maths, signed_in, author, status):
    [version] = make_items(maths, approved=status == Status.APPROVED)
    ItemVersion.objects.update(status=status)
    Window.on(author, version).type(title="Half a thought").send("autosave")
    assert (version.item.latest.title, version.item.latest.status) == ("A sum", status)
    assert Window.on(signed_in("author"), version).sheet["title"] == "A sum"
    again = Window.on(author, version)
    assert again.sheet["title"] == "Half a thought"
    again.send("discard")
    assert Window.on(author, version).sheet["title"] == "A sum"


def test_two_windows_of_one_person_do_not_overwrite_each_other(author, calibrated):
    Window.on(author, calibrated).type(title="Begun").send("keep")
    first, second = Window.on(author, calibrated), Window.on(author, calibrated)
    first.type(title="First").send("keep")
    second.type(title="Second").send("keep")
    assert {copy.sheet["title"] for copy in WorkingCopy.objects.all()} == {"First", "Second"}


def test_a_reload_that_overtakes_an_autosave_is_no_conflict_with_oneself(maths, author):
    [version] = make_items(maths, approved=False)
    closing = Window.on(author, version).type(title="Typed")
    closing.send("keep")
    reloaded = Window.on(author, version)
    closing.send("autosave")
    assert reloaded.send("look")["news"] == ""
    reloaded.type(title="Typed on").send("autosave")
    assert version.item.latest.title == "Typed on"


def test_a_refused_save_keeps_the_text(author, calibrated):
    reply = Window.on(author, calibrated).type(title="Mine", key=[]).send("save")
    assert "no key" in reply["refusal"]
    assert Window.on(author, calibrated).sheet["title"] == "Mine"


def test_changes_to_different_parts_are_combined(bank, maths, signed_in):
    [version] = make_items(maths, approved=False)
    one, two = (Window.on(signed_in("author"), version) for _ in "ab")
    one.type(title="One’s", options=["three", "4", "5", "6"]).send("keep")
    assert "Also editing now" in two.type(options=["3", "4", "5", "six"]).send("autosave")["news"]
    assert "has saved in the meantime" in one.send("autosave")["news"]
    saved = one.save(bank)
    assert (saved.title, saved.content.options) == ("One’s", ("three", "4", "5", "six"))


def test_one_persons_key_is_never_put_beside_anothers_options_unasked(bank, maths, signed_in):
    [version] = make_items(maths, approved=False)
    one, two = (Window.on(signed_in("author"), version) for _ in "ab")
    one.type(options=["3", "4", "6", "5"]).save(bank)
    assert "changed the same part" in two.type(key=[2]).send("save")["question"]
    assert two.save(bank, answer="mine").content.response == replace(CHOICE, key=2)


def test_a_choice_does_not_cover_a_text_that_was_saved_after_it(bank, maths, signed_in):
    [version] = make_items(maths, approved=False)
    one, two = (Window.on(signed_in("author"), version) for _ in "ab")
    one.type(title="One’s first").send("autosave")
    head = one.base
    one.type(title="One’s second").send("autosave")
    reply = two.type(title="Two’s").send("save", answers={"title": "mine", "head": str(head)})
    assert "second" in reply["question"]


def test_parameters_are_kept_only_with_a_reason(bank, maintainer, calibrated):
    window = Window.on(maintainer, calibrated).type(question="<p>What is 2+2?</p>")
    assert "Do the parameters still hold?" in window.send("save")["question"]
    kept = window.save(bank, decision="keep", reason="Only spaces went.")
    assert current_records([kept])[kept.pk].b == 0.7


def test_changed_options_cannot_keep_the_parameters(bank, maintainer, calibrated):
    window = Window.on(maintainer, calibrated).type(options=["3", "4", "5", "7"])
    assert "cannot be kept" in window.send("save")["question"]
    assert current_records([window.save(bank, decision="keep", reason="Trust me.")]) == {}


def test_a_change_of_the_key_alone_is_a_correction_that_rescores(bank, maths, maintainer):
    [version] = make_items(maths)
    batch = make_batch(
        [version], {"person": [1, 2], "version": [version.pk] * 2, "answer": ["B", "C"]}
    )
    corrected = Window.on(maintainer, version).type(key=[2]).save(bank, decision="correct")
    assert (corrected.is_key_correction, corrected.status) == (True, Status.APPROVED)
    assert score_batches([batch]).frame["score"].to_list() == [0, 1]


@pytest.mark.parametrize(
    ("change", "answers", "said"),
    [
        ({"key": [2]}, {"decision": "correct"}, "the key should be C"),
        ({"title": "Sums"}, {"decision": "keep", "reason": "Same task."}, "still hold: Same task."),
    ],
)
def test_from_an_author_these_are_proposals_to_the_maintainers(
    bank, author, maintainer, calibrated, change, answers, said
):
    version = Window.on(author, calibrated).type(**change).save(bank, **answers)
    assert said in version.tasks.get().reason
    assert list(current_records(version.item.versions.all())) == [calibrated.pk]
    assert (version.content.response, maintainer.actor.user.notices.count()) == (CHOICE, 1)


def test_the_preview_scores_the_unsaved_item_and_holds_no_key(author, calibrated):
    window = Window.on(author, calibrated)
    window.type(format="matrix", rows=["r", "s"], key=[3, 0], partial_credit=True)
    reply = window.send("look", tried="row0=D&row1=B")
    assert "1 of 2 points" in reply["score"]
    assert window.type(key=[0, 0]).send("look")["preview"] == reply["preview"]


def test_text_stays_text_in_every_reply(bank, author, calibrated):
    attack = "<script>x()</script><b onclick=x()>b</b>"
    window = Window.on(author, calibrated)
    window.type(title=attack, question=attack, format="short_answer", tolerance=attack, unit=attack)
    reply = window.send("keep")
    for html in (reply["preview"], reply["hints"], Window.on(author, calibrated).page.text):
        assert "<script>x" not in html
        assert "<b onclick" not in html


def test_only_the_editor_allows_style_attributes_and_no_page_inline_scripts(author, calibrated):
    usual = author.get("/banks/main/items/").headers["Content-Security-Policy"]
    policy = Window.on(author, calibrated).page.headers["Content-Security-Policy"]
    assert policy == f"{usual}; style-src-attr 'unsafe-inline'"


def test_a_new_item_starts_where_the_plan_asks_for_one(bank, author):
    window = Window(author, "new-item/?layout=number&domain=N&subdomain=3&demand=Analyse")
    version = window.type(question="<p>How heavy?</p>", accepted=["4,5"], tolerance="0,1").save(
        bank
    )
    assert (version.structured_id, version.content.response.tolerance) == ("N0011331", 0.1)


def test_a_copy_keeps_the_source_and_rights_and_can_be_an_enemy(bank, maths, author):
    [model] = make_items(maths)
    terms = rights.Terms(holder="Them", until=date(2030, 1, 1))
    rights.set_rights(OPERATOR, bank, [model.item], "A study", terms)
    copy = Window(author, f"new-item/?copy={model}").save(bank, enemies="yes")
    assert (copy.item.source, copy.item.rights.holder) == ("A study", "Them")
    assert (copy.data, copy.item.enemies.get()) == (model.data, model.item)


def test_a_template_stays_as_it_was_offered(bank, maths, author):
    [model] = make_items(maths, approved=False)
    author.post(f"/banks/main/items/{model}/template/", {"name": "Sums & more"})
    Window.on(author, model).type(title="Later").save(bank)
    new = Window(author, "new-item/?template=Sums+%26+more").save(bank)
    assert (new.title, new.item.enemies.count()) == ("A sum", 0)


def test_items_keep_their_stimulus_version_until_they_are_moved_on(bank, maths, author):
    window = Window(author, "stimuli/new/").type(title="Ferry", pages=["<p>At noon.</p>"])
    address = window.send("save")["next"]
    first = stimuli.newest_stimuli(bank).get()
    pinned = Window(author, f"new-item/?layout=essay&stimulus={first.stimulus_id}&domain=M")
    version = pinned.type(subdomain=maths.subdomain("1").pk, demand=maths.demand("1").pk).save(bank)
    approve(OPERATOR, bank, [(version, 1)])
    editor = Window(author, f"stimuli/{first.stimulus_id}/edit/")
    editor.type(pages=["<p>At one.</p>"]).send("save")
    assert "<del>noon</del>" in author.get(address).text
    assert "At noon." in author.get(f"/banks/main/items/{version}/").text
    assert "has a newer version" in Window.on(author, version).send("look")["hints"]
    author.post(f"{address}pin/2/", {"item": [str(version)]})
    assert [v.stimulus.number for v in version.item.versions.order_by("number")] == [1, 2]
    assert stimuli.with_item_counts(stimuli.newest_stimuli(bank)).get().items == 1


def test_restoring_makes_a_new_draft_unless_someone_saved_since(bank, maths, author):
    first = stored(maths, EVERY_KIND[0])
    second = Window.on(author, first).type(question="<p>Else</p>").save(bank)
    approve(OPERATOR, bank, [(second, 1)])
    address = f"/banks/main/items/{first}/restore/"
    assert author.post(address, {"save": first, "seen": first}).status_code == 409
    author.post(address, {"save": first, "seen": second})
    third = find_version(bank, "M0011113")
    assert (third.status, third.data) == (Status.DRAFT, first.data)


def test_the_history_shows_each_versions_use(bank, maths, author, signed_in, calibrated):
    create_release(OPERATOR, maths, "Spring")
    make_batch([calibrated], {"person": [1], "version": [calibrated.pk], "answer": ["B"]}, "March")
    Window.on(author, calibrated).type(demand=maths.demand("2").pk).save(bank, decision="anew")
    viewer = signed_in("viewer")
    page = viewer.get(f"/banks/main/items/{calibrated}/history/").text
    assert [word in page for word in (">Spring<", ">March<", "Save 1: Demand")] == [True] * 3
    assert "Restore" not in page
    comparison = viewer.get("/banks/main/items/M0011122/compare/").text
    assert "<del>Reproduction</del>" in comparison


def test_a_reload_finds_a_new_item_though_an_autosave_overtook_it(signed_in):
    client = signed_in("author")
    window = Window(client, "new-item/?layout=essay").type(title="Begun")
    copy = window.send("keep")["copy"]
    window.send("autosave")
    assert Window(client, f"new-item/?resume={copy}").sheet["title"] == "Begun"
