import pytest
from django.core import mail

from itembank.accounts.actors import OPERATOR
from itembank.banks.administration import set_roles
from itembank.errors import NotFound, Refusal
from itembank.reviews.approval import approve
from itembank.reviews.comments import comment, find_thread, resolve, threads_of
from itembank.reviews.dossier import dossier_of
from tests.builders import make_items
from tests.reviews.steps import edit, page_of, send, told


def test_a_mention_reaches_only_those_who_can_open_the_item(version, author, reviewer, member):
    viewer, invited, stranger = member("viewer"), *(member("guest_reviewer") for _ in range(2))
    send(version, invited)
    names = f"(@{viewer.name.upper()}), @{invited.name}. @{stranger.name} @{author.name} @nobody"
    comment(reviewer, version.item, names)
    news = f"{reviewer.name} mentioned you on {version}."
    assert [told(each)[-1:] for each in (viewer, invited, stranger)] == [[news], [news], []]
    assert told(author) == [news]


def test_a_reply_reopens_its_thread_and_tells_those_in_it_who_are_still_members(
    bank, version, author, reviewer, member
):
    leaver = member("reviewer")
    thread = comment(reviewer, version.item, "Why?")
    comment(leaver, version.item, "I wonder too.", thread)
    set_roles(OPERATOR, bank, leaver.user, ["guest_reviewer"])
    resolve(author, thread)
    comment(author, version.item, "Because.", thread)
    assert not threads_of(version.item).get().resolved
    assert told(reviewer)[-1] == f"{author.name} commented on {version}."
    assert told(leaver) == []


def test_no_mail_quotes_a_comment(
    version, author, reviewer, settings, django_capture_on_commit_callbacks
):
    settings.SENDS_EMAIL = True
    author.user.email = "author@example.org"
    author.user.save()
    with django_capture_on_commit_callbacks(execute=True):
        comment(reviewer, version.item, "The key is MARKER")
    [message] = mail.outbox
    assert page_of(version) in message.body
    assert "MARKER" not in message.subject + message.body


def test_comments_follow_the_item_and_lead_to_what_has_changed_since(
    bank, version, author, reviewer
):
    thread = comment(reviewer, version.item, "Why?")
    approve(OPERATOR, bank, [(version, 1)])
    dossier = dossier_of(reviewer, edit(author, version))
    assert (dossier.threads, dossier.last_read) == ([thread], f"{version}@1")


def test_a_thread_belongs_to_its_item(maths, version, reviewer):
    thread = comment(reviewer, version.item, "Why?")
    with pytest.raises(NotFound):
        find_thread(make_items(maths)[0].item, thread.pk)


@pytest.mark.parametrize(("text", "cause"), [(" \n", "empty"), ("x" * 10_001, "limit is 10000")])
def test_an_empty_or_endless_comment_is_refused(version, reviewer, text, cause):
    with pytest.raises(Refusal, match=cause):
        comment(reviewer, version.item, text)


def test_a_comment_stays_text(version, signed_in):
    page = signed_in("reviewer").post(
        page_of(version, "comments/"), {"text": "<i>@a</i>\r\nnext"}, follow=True
    )
    assert "&lt;i&gt;<strong>@a</strong>&lt;/i&gt;<br>next" in page.text


def test_a_refused_comment_stays_in_its_box(version, signed_in):
    text = "x" * 10_001
    page = signed_in("reviewer").post(page_of(version, "comments/"), {"text": text})
    assert f"{text}</textarea>" in page.text
