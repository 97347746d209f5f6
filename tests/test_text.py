import pytest

from itembank.text import decode

WORDS = ["Größe", "ç", "Élève", "ß", "Ü Ü", "€", "„Hallo“", "œuvre", "½", "°C", "–", "plain"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("before", ["", "id;titel\r\n1;", "1,abc\n" * 40_000], ids=len)
def test_an_accent_survives_however_little_or_late_it_shows(encoding, before):
    texts = [f"{before}{word}\n" for word in WORDS]
    assert [decode(text.encode(encoding)) for text in texts] == texts
