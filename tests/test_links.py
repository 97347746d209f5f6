"""The links of the README and the manual, as a Markdown renderer sees them."""

import re
from collections import Counter
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[1]
README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").rglob("*.md"))


@cache
def tokens_of(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def links_in(page):
    """Each relative link or picture: as it is written, the file that it names, and its anchor."""
    for token in tokens_of(page):
        for child in token.children or ():
            if child.type in ("link_open", "image"):
                written = child.attrs["href" if child.type == "link_open" else "src"]
                url = urlsplit(written)
                if not url.scheme and not url.netloc:
                    target = page.parent / unquote(url.path) if url.path else page
                    yield written, target.resolve(), unquote(url.fragment)


def anchors_in(page):
    """As GitHub makes them. It numbers the repeats of a heading."""
    tokens = tokens_of(page)
    headings = (tokens[at + 1] for at, token in enumerate(tokens) if token.type == "heading_open")
    texts = ("".join(child.content for child in heading.children) for heading in headings)
    counts = Counter(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in texts)
    return {f"{name}-{n}" if n else name for name, count in counts.items() for n in range(count)}


def broken_links(page):
    return [
        written
        for written, target, anchor in links_in(page)
        if not target.exists()
        or (anchor and target.suffix == ".md" and anchor not in anchors_in(target))
    ]


def test_every_link_and_anchor_leads_somewhere():
    broken = {str(page.relative_to(ROOT)): broken_links(page) for page in [README, *PAGES]}
    assert {page: links for page, links in broken.items() if links} == {}


def test_the_readme_links_to_every_page():
    assert PAGES
    assert set(PAGES) - {target for _, target, _ in links_in(README)} == set()


def test_a_missing_file_picture_or_heading_is_noticed(tmp_path):
    (tmp_path / "other.md").write_text("# The `key`: A–B\n\n## Limits\n\n## Limits\n", "utf-8")
    page = tmp_path / "page.md"
    page.write_text(
        "# Own\n\n"
        "[a](other.md#the-key-ab) [b](other.md#limits-1) [c](#own) [d](https://example.org/x)\n"
        "`[e](code.md)` [f](gone.md) ![g](gone.png) [h](#gone)\n\n"
        "| In a table |\n|---|\n| [i](other.md#limits-2) |\n"
    )
    assert broken_links(page) == ["gone.md", "gone.png", "#gone", "other.md#limits-2"]
