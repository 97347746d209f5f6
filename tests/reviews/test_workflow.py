from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from itembank.accounts.actors import OPERATOR
from itembank.banks.administration import configure
from itembank.errors import Conflict, Forbidden, Refusal
from itembank.items.formats import Essay, Matrix, MultipleChoice, ShortAnswer
from itembank.items.versions import freeze, retire
from itembank.loop.stages import stage_of
from itembank.pools.releases import create_release
from itembank.reviews import queues
from itembank.reviews.access import open_assignments
from itembank.reviews.approval import approve
from itembank.reviews.assigning import send_for_review, withdraw_review
from itembank.reviews.deciding import decide
from tests.builders import give_parameters, make_items, simulate_batch
from tests.reviews.steps import edit, page_of, seen, send, told


def day(days):
    return timezone.localdate() + timedelta(days)


def test_an_item_passes_through_every_stage(maths, version, author, reviewer):
    item, stages = version.item, []
    for step in (
        lambda: None,
        lambda: send(version, by=author),
        lambda: decide(reviewer, item.latest, 1, approve=False, note="Shorter, please."),
        lambda: edit(author, version),
        lambda: send(version, by=author),
        lambda: decide(reviewer, item.latest, 2, approve=True),
        lambda: simulate_batch([item.latest], [0.0], 5),
        lambda: give_parameters([item.latest]) and create_release(OPERATOR, maths, "pool"),
        lambda: retire(OPERATOR, item, "Old."),
    ):
        step()
        stages.append(stage_of(item.latest))
    assert stages == [
        *("draft", "in_review", "changes_requested", "draft", "in_review"),
        *("approved", "pilot", "operational", "retired"),
    ]
    assert (item.latest.approval.revision, item.latest.approval.user) == (2, reviewer.user)


def test_each_side_hears_once_of_the_other_sides_step(version, author, reviewer, member):
    bystander = member("reviewer")
    send(version, reviewer, by=author)
    decide(reviewer, version, 1, approve=False, note="Shorter, please.")
    edit(author, version)
    send(version, by=author)
    decide(reviewer, version, 2, approve=True)
    assert told(reviewer) == [f"{author.name} asks you to review {version}."] * 2
    assert told(author) == [
        f"{reviewer.name} asks for changes to {version}.",
        f"{reviewer.name} approved {version}.",
    ]
    assert told(bystander) == []


def test_drafts_sent_to_nobody_make_one_notice_for_each_reviewer(bank, maths, author, reviewer):
    drafts = make_items(maths, 3, approved=False, actor=author)
    send_for_review(author, bank, [(draft, 1) for draft in drafts])
    assert told(reviewer) == [f"{author.name} sent {', '.join(map(str, drafts))} for review."]


@pytest.mark.parametrize("approving", [True, False])
@pytest.mark.parametrize("answered", [True, False])
def test_no_decision_counts_for_a_text_that_has_changed(
    version, author, reviewer, approving, answered
):
    if answered:
        freeze([version])
    edit(author, version)
    with pytest.raises(Conflict, match="Changed since you looked"):
        decide(reviewer, version, 1, approve=approving, note="Fine.")
    assert {each.status for each in version.item.versions.all()} == {"draft"}
    assert not version.comments.exists()


def test_the_page_keeps_the_note_and_drops_the_ticks_when_the_text_has_changed(
    version, author, signed_in
):
    edit(author, version)
    typed = {"approve": "", "note": "My long note", "confirmed": "The key is right"}
    page = (
        signed_in("reviewer").post(page_of(version, "review/decide/"), seen(version) | typed).text
    )
    assert "Changed since you looked" in page
    assert "My long note</textarea>" in page
    assert 'value="The key is right">' in page


def test_a_writer_approves_only_where_the_bank_allows_it(bank, version, member):
    both = member("author", "reviewer")
    edited = edit(both, version)
    with pytest.raises(Forbidden, match="someone else has to approve"):
        decide(both, edited, 2, approve=True, note="Mine.")
    with pytest.raises(Refusal, match="Choose another reviewer"):
        send(version, both)
    edited.item.bank = configure(OPERATOR, bank, {"self_approval": True})
    decide(both, edited, 2, approve=True)
    assert version.item.latest.status == "approved"


def test_asking_for_changes_needs_a_note(version, reviewer):
    with pytest.raises(Refusal, match="Say what should change"):
        decide(reviewer, version, 1, approve=False, note=" ")


def test_a_decision_keeps_the_checklist_as_it_read_then(bank, version, signed_in):
    client = signed_in("maintainer")
    form = client.get("/banks/main/settings/").context["form"]
    settings = {field.name: field.value() for field in form if field.value() is not False}
    client.post("/banks/main/settings/", settings | {"checklist": " Fair \r\n\r\n100% <b>\r\nFair"})
    assert "100% &lt;b&gt;</span>" in client.get(page_of(version)).text
    ticks = {"approve": "", "confirmed": "Fair"}
    client.post(page_of(version, "review/decide/"), seen(version) | ticks)
    configure(OPERATOR, bank, {"checklist": ["Other"]})
    step = version.steps.get()
    assert (step.confirmed, step.unconfirmed) == (["Fair"], ["100% <b>"])


@pytest.mark.parametrize(
    ("roles", "terms", "cause"),
    [
        (["viewer"], {}, "is no reviewer"),
        (["guest_reviewer"], {}, "only a maintainer assigns"),
        (["reviewer"], {"due": day(-2)}, "has passed"),
    ],
)
def test_a_refused_assignment_sends_nothing(version, author, member, roles, terms, cause):
    with pytest.raises(Refusal, match=cause):
        send(version, member(*roles), by=author, **terms)
    assert version.item.latest.status == "draft"


def test_an_author_changes_only_their_own_assignments(bank, version, author, reviewer):
    send(version, reviewer, due=day(1))
    with pytest.raises(Conflict, match="Only a maintainer"):
        send(version, reviewer, by=author, due=day(9))
    with pytest.raises(Forbidden):
        withdraw_review(author, open_assignments(bank).get())
    send(version, reviewer, due=day(5))
    assert open_assignments(bank).get().due == day(5)


def test_an_assignment_follows_the_item_until_approval_and_does_not_come_back(
    bank, version, author, reviewer
):
    send(version, reviewer)
    freeze([version])
    second = edit(author, version)
    assert [entry.version for entry in queues.to_review(reviewer, bank)] == [second]
    approve(OPERATOR, bank, [(second, 1)])
    edit(author, version)
    assert queues.to_review(reviewer, bank) == []


def test_a_decision_leads_to_the_next_item_by_due_date_and_at_last_to_the_queue(maths, signed_in):
    client = signed_in("reviewer")
    undated, late, early, _not_mine = make_items(maths, 4, approved=False)
    for version, due in ((undated, None), (late, day(9)), (early, day(1))):
        send(version, client.actor, due=due)
    assert client.get("/banks/main/queue/").context["first"] == early
    targets = [
        client.post(page_of(each, "review/decide/"), seen(each) | {"approve": ""}).url
        for each in (early, late, undated)
    ]
    assert targets == [page_of(late), page_of(undated), "/banks/main/queue/"]


def test_without_an_assignment_the_neighbours_are_the_banks_unapproved_items(bank, reviewer):
    [first], _approved = (make_items(bank.domain("M"), approved=each) for each in (False, True))
    second, third = make_items(bank.domain("L"), 2, approved=False)
    assert queues.neighbours(reviewer, second) == (first, third)
    assert queues.neighbours(reviewer, first) == (None, second)


def test_ticked_drafts_go_to_a_reviewer_together(bank, maths, reviewer, signed_in):
    drafts, client = make_items(maths, 2, approved=False), signed_in("maintainer")
    ticked = {"reviewed": [f"{draft.pk}:1" for draft in drafts], "due": day(3)}
    assert client.post("/banks/main/review/send/", ticked).status_code == 400
    client.post("/banks/main/review/send/", ticked | {"reviewer": reviewer.name})
    assert [(e.version, e.assignment.due) for e in queues.to_review(reviewer, bank)] == [
        (draft, day(3)) for draft in drafts
    ]
    for page in ("review/?stage=in_review", "assignments/"):
        assert client.get(f"/banks/main/{page}").text.count(f"due {day(3)}") == 2


@pytest.mark.parametrize(
    ("response", "entered", "answer", "score"),
    [
        (MultipleChoice(options=("a", "b", "c"), key=(0, 2)), {"answer": ["A", "C"]}, "A,C", 1),
        (Matrix(options=("y", "n"), rows=("p", "q"), key=(0, 1)), {"row1": "B"}, "-,B", 0),
        (ShortAnswer(accepted=("8",)), {}, "", 0),
        (Essay(), {"answer": "Because."}, "Because.", None),
    ],
)
def test_a_first_answer_is_kept_once_and_opens_the_key(
    bank, maths, signed_in, response, entered, answer, score
):
    configure(OPERATOR, bank, {"answer_first": True})
    [version], client = make_items(maths, 1, response, approved=False), signed_in("reviewer")
    assert "Answer first" in client.get("/banks/main/review/").text
    assert "Your review" not in client.get(page_of(version)).text
    for _twice in range(2):
        client.post(page_of(version, "review/answer/"), seen(version) | entered)
    assert list(version.attempts.values_list("answer", "score")) == [(answer, score)]
    assert "Your review" in client.get(page_of(version)).text


def test_the_whole_review_works_through_the_api(maths, signed_in):
    author, reviewer = signed_in("author"), signed_in("reviewer")
    [version] = make_items(maths, approved=False, actor=author.actor)
    path = f"/api/banks/main/items/{version}"

    def post(client, rest, **body):
        return client.post(f"{path}/{rest}/", {"revision": 1} | body, format="json").json()

    post(author, "review/send", reviewer=reviewer.actor.name, answer_first=True)
    [entry] = reviewer.get("/api/banks/main/queue/").json()["to_review"]
    assert (entry["item"]["id"], entry["assignment"]["answer_first"]) == (str(version), True)
    assert reviewer.get(f"{path}/review/").json()["key"] is None
    assert post(reviewer, "review/answer", answer="C")["key"] == "B"
    [thread] = post(reviewer, "review/decide", outcome="changes_requested", note="Why?")["threads"]
    replied = post(author, "comments", text="So.", thread=thread["id"])
    assert [reply["text"] for reply in replied["threads"][0]["replies"]] == ["So."]
    resolved = author.put(f"{path}/comments/{thread['id']}/", {"resolved": True}, format="json")
    assert resolved.json()["threads"][0]["resolved"]
    done = post(reviewer, "review/decide", outcome="approved", confirmed=["The key is right"])
    assert (done["stage"], done["assignments"]) == ("approved", [])
    assert author.get("/api/banks/main/notices/").json()["count"] == 2


def test_the_number_of_queries_does_not_grow_with_the_work(maths, signed_in):
    client, counts = signed_in("maintainer"), []
    for more in (2, 5):
        for version in make_items(maths, more, approved=False):
            send(version, client.actor)
        for page in ("queue/", "review/", "assignments/", "items/M0011111/review/"):
            with CaptureQueriesContext(connection) as queries:
                assert client.get(f"/banks/main/{page}").status_code == 200
            counts.append((page, len(queries)))
    assert counts[:4] == counts[4:]
