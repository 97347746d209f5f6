from datetime import timedelta

from PIL import Image

from itembank.accounts.actors import OPERATOR
from itembank.backups import unused_media
from itembank.backups.verifying import verify
from itembank.imports.uploads import store
from itembank.items.pictures import Picture
from itembank.items.stimuli import save_stimulus
from itembank.items.versions import NewItem, create_items, save_draft
from tests.builders import draft


def test_only_old_uploads_that_nothing_ever_showed_are_deleted(
    bank, maths, member, monkeypatch, django_capture_on_commit_callbacks
):
    pictures = [Picture.of(Image.new("L", (4, 4), shade)) for shade in range(5)]
    shown, earlier, shared, typed, _unused = (f'<img src="media/{p.name}">' for p in pictures)
    with django_capture_on_commit_callbacks(execute=True):
        store(OPERATOR, bank, pictures)
    [version] = create_items(OPERATOR, bank, [NewItem(draft(maths, question=earlier))])
    save_draft(OPERATOR, version, draft(maths, question=shown), revision=1)
    save_stimulus(OPERATOR, bank, "A map", [shared])
    bank.working_copies.create(user=member("author").user, subject="item", sheet={"pages": [typed]})
    unused_media.clear_unused_media()
    assert bank.media.count() == 5
    monkeypatch.setattr(unused_media, "GRACE", timedelta(0))
    with django_capture_on_commit_callbacks(execute=True):
        unused_media.clear_unused_media()
    assert {media.name for media in bank.media.all()} == {p.name for p in pictures[:4]}
    nothing = {key: [] for key in ("missing", "altered", "orphaned", "unsettled", "database")}
    assert verify() == {"files": 4, **nothing}
