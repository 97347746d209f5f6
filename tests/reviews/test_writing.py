import pytest

from itembank.accounts.actors import OPERATOR
from itembank.errors import Refusal
from itembank.items.models import Item
from itembank.items.versions import retire
from itembank.reviews.approval import approve
from itembank.reviews.writing import Wanted, assign_writing, open_writing
from tests.builders import make_items
from tests.reviews.steps import edit, told


def written(bank):
    return [progress.written for progress in open_writing(bank)]


def test_only_the_authors_new_and_fitting_items_count_and_each_once(bank, maths, author, member):
    [earlier] = make_items(maths, actor=author)
    first = Wanted(maths, 2, maths.subdomain("1"))
    assign_writing(OPERATOR, bank, author.user, [first, Wanted(maths, 5, maths.subdomain("1"))])
    edit(author, earlier)
    make_items(maths, actor=member("author"))
    make_items(bank.domain("L"), actor=author)
    assert written(bank) == [0, 0]
    kept, moved, retired = make_items(maths, 3, actor=author, approved=False)
    assert written(bank) == [1]
    edit(author, moved, subdomain=maths.subdomain("2"))
    retire(OPERATOR, retired.item, "A twin.")
    approve(OPERATOR, bank, [(kept, 1)])
    edit(author, kept)
    assert written(bank) == [1, 0]


def test_an_item_of_another_band_does_not_count(bank, maths, author):
    assign_writing(OPERATOR, bank, author.user, [Wanted(maths, 9, band=5)])
    for version, band in zip(make_items(maths, 3, actor=author), (1, 5, None), strict=True):
        Item.objects.filter(pk=version.item_id).update(band=band)
    assert written(bank) == [2]


@pytest.mark.parametrize("wrong", [{"count": 0}, {"count": 1001}, {"count": 1, "band": 6}])
def test_an_impossible_wish_is_refused(bank, maths, author, wrong):
    with pytest.raises(Refusal):
        assign_writing(OPERATOR, bank, author.user, [Wanted(maths, **wrong)])


def test_only_someone_who_may_write_is_asked_to(bank, maths, reviewer):
    with pytest.raises(Refusal, match="may not write"):
        assign_writing(OPERATOR, bank, reviewer.user, [Wanted(maths, 1)])


def test_an_assignment_leads_from_the_queue_to_the_editor_until_it_is_withdrawn(signed_in):
    author, maintainer = signed_in("author"), signed_in("maintainer")
    wish = {"author": author.actor.name, "domain": "M", "count": 3, "subdomain": "Space and Shape"}
    made = maintainer.post("/api/banks/main/writing-assignments/", wish, format="json").json()
    assert (made["subdomain"], made["demand"], made["written"]) == ("Space and Shape", None, 0)
    assert told(author.actor) == [f"{maintainer.actor.name} asks you to write 3 items."]
    assert '?domain=M&amp;subdomain=3">Write one' in author.get("/banks/main/queue/").text
    maintainer.post(f"/banks/main/assignments/writing/{made['id']}/withdraw/")
    assert "Nothing waits for you" in author.get("/banks/main/queue/").text
