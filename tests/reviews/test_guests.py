"""A guest reviewer against every route of the URL list."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pytest
from PIL import Image

from itembank.accounts.actors import OPERATOR
from itembank.errors import Forbidden, NotFound
from itembank.items.formats import ShortAnswer
from itembank.items.media import adding_media
from itembank.items.pictures import Picture
from itembank.items.stimuli import save_stimulus
from itembank.items.versions import NewItem, create_items, retire
from itembank.reviews.access import open_assignments
from itembank.reviews.approval import approve
from itembank.reviews.assigning import withdraw_review
from itembank.reviews.comments import comment
from itembank.reviews.deciding import decide
from tests.builders import draft
from tests.reviews.steps import edit, page_of, seen, send
from tests.test_routes import METHODS, routes

SECRET = b"MARKER"
OWN = {"banks/<slug:bank>/", "queue/", "notices/"}
OF_ASSIGNED_ITEMS = {
    *("items/<str:id>/review/", "items/<str:id>/review/answer/", "items/<str:id>/review/decide/"),
    *("items/<str:id>/comments/", "items/<str:id>/comments/<int:thread>/"),
    *("items/<str:id>/comments/<int:thread>/resolve/", "items/<str:id>/compare/"),
    "media/<str:name>",
}


def picture(bank, colour):
    file = Picture.of(Image.new("RGB", (4, 4), colour))
    with adding_media(bank, [file]):
        return SimpleNamespace(name=file.name, html=f'<p><img src="media/{file.name}" alt="x"></p>')


def item(maths, text, colour, key="7"):
    shown = picture(maths.bank, colour)
    written = draft(maths, ShortAnswer(accepted=(key,)), title=text, question=text + shown.html)
    [version] = create_items(OPERATOR, maths.bank, [NewItem(written, source=text)])
    thread = comment(OPERATOR, version.item, f"{text} {key}")
    return SimpleNamespace(version=version, picture=shown.name, thread=thread.pk)


@pytest.fixture
def guest(signed_in):
    return signed_in("guest_reviewer")


@pytest.fixture
def theirs(maths, guest):
    made = item(maths, "Open", "red")
    send(made.version, guest.actor)
    return made


@pytest.fixture
def other(maths, member):
    made = item(maths, "MARKER", "blue", key="MARKER")
    send(made.version, member("guest_reviewer"))
    return made


def body(response):
    return b"".join(response.streaming_content) if response.streaming else response.content


def visit_all(client, target, methods=METHODS, matching=""):
    """For each route that matches, its statuses and all that it sent."""
    values = {"bank": "main", "id": target.version, "name": target.picture, "thread": target.thread}
    for route in filter(re.compile(matching).search, set(routes()) - {"sign-out/", "api/schema/"}):
        path = "/" + re.sub(r"<\w+:(\w+)>", lambda field: str(values.get(field[1], 1)), route)
        responses = [getattr(client, method)(path) for method in methods]
        statuses = {response.status_code for response in responses} - {405}
        yield route, statuses, b"".join(map(body, responses))


def reached(visits):
    """The bank's routes that gave anything but a refusal."""
    return {
        route.partition("<slug:bank>/")[2] or route
        for route, statuses, _sent in visits
        if "<slug:bank>" in route and statuses - {403, 404}
    }


def test_no_route_shows_a_guest_anything_of_another_item(guest, theirs, other):
    visits = list(visit_all(guest, other))
    assert [route for route, _statuses, sent in visits if SECRET in sent] == []
    assert reached(visits) == OWN
    assert guest.get("/api/banks/").json()["results"] == []


def test_an_assigned_item_opens_its_review_and_nothing_else(guest, theirs, other):
    """The routes that name no item or file answer as in the test above."""
    visits = list(visit_all(guest, theirs, matching=r":(id|name)>"))
    assert [route for route, _statuses, sent in visits if SECRET in sent] == []
    assert reached(visits) == OF_ASSIGNED_ITEMS


def test_no_route_gives_the_key_away_before_the_guest_has_answered(maths, guest):
    blind = item(maths, "Open", "red", key="MARKER")
    send(blind.version, guest.actor, answer_first=True)
    visits = visit_all(guest, blind, ["get"])
    assert [route for route, _statuses, sent in visits if SECRET in sent] == []
    for rest, typed in (("review/decide/", {"approve": ""}), ("comments/", {"text": "Hm"})):
        assert (
            SECRET
            not in guest.post(page_of(blind.version, rest), seen(blind.version) | typed).content
        )
    assert blind.version.item.latest.status == "in_review"
    guest.post(page_of(blind.version, "review/answer/"), seen(blind.version) | {"answer": "8"})
    assert SECRET in guest.get(page_of(blind.version)).content


def test_another_item_looks_like_one_that_does_not_exist(guest, theirs, other):
    for path in (page_of("{}"), page_of(theirs.version, "compare/?a={}")):
        real, unreal = (
            guest.get(path.format(id)).context["message"].args[0].replace(id, "")
            for id in (str(other.version), "M9991111")
        )
        assert real == unreal


@pytest.mark.parametrize("end", ["approved", "retired", "withdrawn"])
def test_the_access_ends_with_the_assignment(bank, guest, theirs, end):
    version = theirs.version
    paths = [page_of(version), f"/banks/main/media/{theirs.picture}"]
    assert [guest.get(path).status_code for path in paths] == [200, 200]
    if end == "approved":
        decide(guest.actor, version, 1, approve=True)
    elif end == "retired":
        retire(OPERATOR, version.item, "Not needed.")
    else:
        withdraw_review(OPERATOR, open_assignments(bank).get())
    edit(OPERATOR, version)
    assert [guest.get(path).status_code for path in paths] == [404, 404]


def test_a_guest_sees_the_pictures_of_the_stimulus_and_of_earlier_saves(bank, maths, guest, theirs):
    shared = picture(bank, "green")
    stimulus = save_stimulus(OPERATOR, bank, "A map", [shared.html])
    edit(OPERATOR, theirs.version, **vars(replace(draft(maths), stimulus=stimulus)))
    for name in (shared.name, theirs.picture):
        assert guest.get(f"/banks/main/media/{name}").status_code == 200


def test_a_second_role_that_sees_everything_does_not_let_a_guest_decide_on_it(bank, other, member):
    both = member("guest_reviewer", "viewer")
    with pytest.raises(NotFound):
        decide(both, other.version, 1, approve=True)
    with pytest.raises(Forbidden):
        approve(both, bank, [(other.version, 1)])


def test_a_guest_learns_no_names_of_people_who_have_nothing_to_do_with_the_item(
    guest, theirs, reviewer
):
    assert reviewer.name not in guest.get(page_of(theirs.version)).text
    comment(reviewer, theirs.version.item, "Hello")
    assert guest.get(page_of(theirs.version)).context["dossier"].mentionable == [reviewer.name]
