"""Marked text, with script and template syntax, in every field of a bank."""

import pytest
from django.apps import apps
from django.db import models
from django.db.models.functions import Cast, Concat, Left

from itembank.accounts.actors import OPERATOR
from itembank.accounts.models import User
from itembank.banks.administration import create_bank, set_roles
from itembank.banks.notices import notify
from itembank.immutable import drop_triggers
from itembank.items.versions import NewItem, create_items
from itembank.reviews.comments import comment
from tests.builders import draft
from tests.full_bank import METHODS, QUESTION, ROUTES, ask, full_bank, session_of
from tests.reviews.steps import send

TEXT = "MARKER\"'><script>{{6000|add:1789}}"
WRITTEN_BY_THE_PRODUCT = {"query", "folded"}
NAMED_IN_PATHS = {"Media", "Release", "Pool", "Design"}


def typed_fields():
    for model in apps.get_models():
        for field in model._meta.fields if model.__module__.startswith("itembank.") else ():
            named = field.name in ("name", "source_id") and model.__name__ not in NAMED_IN_PATHS
            free = type(field) is models.TextField and field.name not in WRITTEN_BY_THE_PRODUCT
            if free or (named and model.__name__ != "PreviewEntry"):
                yield model, field


@pytest.fixture
def marked(db, storage):
    drop_triggers()  # so that what is frozen can be marked too
    full = full_bank(TEXT)
    for model, field in typed_fields():
        longer = Concat(
            field.name,
            models.Value(TEXT),
            Cast("pk", models.TextField()),
            output_field=models.TextField(),
        )
        model.objects.update(**{field.name: Left(longer, field.max_length or 10**6)})
    return full


@pytest.mark.slow
def test_text_stays_text_on_every_page_and_chart(marked):
    session, showing, live = session_of(marked.people["root"]), [], []
    for route in ROUTES:
        answer = ask("get", marked.path(route), session)
        assert answer.status_code < 500, route
        if answer.get("Content-Type", "").startswith(("text/html", "image/svg")):
            showing += [route] * (b"&lt;script&gt;{{6000" in answer.sent)
            live += [route] * any(x in answer.sent for x in (b"<script>{{", b"&gt;7789", b"R\"'>"))
        else:
            assert answer["X-Content-Type-Options"] == "nosniff"
    assert live == []
    assert len(showing) > 70  # the text did reach the pages


@pytest.mark.slow
def test_nothing_of_one_bank_reaches_the_admin_of_another(marked, caplog):
    """They once were a member, have the same question, and try our IDs in their own bank."""
    neighbour, own = User.objects.create(username="neighbour"), create_bank(OPERATOR, "own")
    set_roles(OPERATOR, own, neighbour, ["admin"])
    notify([neighbour], marked.bank, TEXT, "/")
    twin = draft(own.domain("M"), question=f"<p>{QUESTION}</p>")
    [version] = create_items(OPERATOR, own, [NewItem(twin)])
    session, leaks = session_of(neighbour), []
    for route in ROUTES:
        theirs = marked.path(route, bank="own")
        paths = {theirs, marked.path(route, bank="own", id=version), marked.path(route)}
        asked = [("get", path) for path in paths | {theirs + "&search=lighthouse"}]
        for method, path in asked + [(method, theirs) for method in METHODS[1:]]:
            answer = ask(method, path, session)
            names_ours = "{pk}" in route or "media/" in route
            found = names_ours and answer.status_code not in (400, 404, 405)
            if found and answer.status_code == 403 and "~" not in route:
                # An administrator's page may refuse, if it does so for what does not exist too.
                found = ask(method, marked.path(route, pk=10**6), session).status_code != 403
            if b"MARKER" in answer.sent or found or answer.status_code >= 500:
                leaks.append(f"{method} {path} {answer.status_code}")
    assert leaks == []
    assert "MARKER" not in caplog.text
    for bank, who in ((own, neighbour), (marked.bank, marked.people["viewer"])):
        hits = ask("get", f"/api/banks/{bank.slug}/items/?search=lighthouse", session_of(who))
        assert (hits.json()["count"] > 0, b"MARKER" in hits.sent) == (True, bank != own)


def test_mail_is_plain_text_with_no_item_in_it_and_no_header_from_a_name(
    maths, member, settings, mailoutbox, django_capture_on_commit_callbacks
):
    settings.SENDS_EMAIL, reviewer = True, member("reviewer")
    reviewer.user.email = "reviewer@example.org"
    reviewer.user.save()
    type(maths.bank).objects.update(name="{{6000|add:1789}}\nBcc: other@example.org")
    maths.bank.refresh_from_db()
    [version] = create_items(
        OPERATOR, maths.bank, [NewItem(draft(maths, title=TEXT, question="<p>MARKER</p>"))]
    )
    with django_capture_on_commit_callbacks(execute=True):
        send(version, reviewer)
        comment(OPERATOR, version.item, f"@{reviewer.name} {TEXT}")
    assert len(mailoutbox) == 2
    for mail in (each.message() for each in mailoutbox):
        assert (mail.get_content_type(), mail["Bcc"]) == ("text/plain", None)
        assert "{{6000|add:1789}}" in mail["Subject"]
        assert "MARKER" not in mail.as_string()
