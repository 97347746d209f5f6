"""An item put together from its slides, before any picture is made."""

import re
from dataclasses import dataclass
from itertools import chain
from statistics import median

from django.utils.translation import gettext as _
from msgspec.structs import replace

from itembank.checksums import checksum
from itembank.imports.archives import load_image
from itembank.imports.decks import giveaways, prose
from itembank.imports.decks.animation import check_animation
from itembank.imports.decks.answers import Answer, Spot, read_true_or_false, read_written
from itembank.imports.decks.choices import read_lettered, read_marked
from itembank.imports.decks.figures import Figure
from itembank.imports.decks.gathering import merge_neighbours
from itembank.imports.decks.geometry import Box, around
from itembank.imports.decks.keys import comparable
from itembank.imports.decks.notes import Notes, joined
from itembank.imports.decks.slides import Slide
from itembank.imports.decks.stamps import Stamp, valid_stamp
from itembank.imports.decks.text import Paragraph
from itembank.imports.decks.wording import asks, is_instruction
from itembank.imports.marks import unmarked
from itembank.imports.parsed import Fault
from itembank.items.content import Content
from itembank.items.pictures import Picture

_SENTENCE = re.compile(r"(?:\S+ ){4,}\S*[.?:]")


@dataclass(eq=False)
class Draft:
    """`content` names each figure by its token. `doubt` says why the key is a stand-in."""

    slides: list[Slide]
    title: str
    content: Content
    figures: list[Figure]
    spots: list[Spot]
    doubt: str
    stored: tuple[Picture, ...] = ()  # those of an exported item, which content names as they are

    @property
    def digest(self) -> str:
        return checksum([self.title, self.content.to_json()])


def draft_of(slides: list[Slide]) -> Draft:
    if (stamp := valid_stamp(slides)) and (restored := _restored(slides, stamp)):
        return restored
    *earlier, last = slides
    notes = joined(slide.notes for slide in slides)
    answer = _answer(last, notes)
    giveaways.check_words(slides, answer)
    check_animation(last, answer)
    giveaways.drop_descriptions(slides, answer)
    taken = [spot.box for spot in answer.spots] + [part.box for part in answer.parts]
    area = around(taken) if taken else None
    pages = [prose.pieces_of(merge_neighbours(s.blocks(), [], s.part)) for s in earlier]
    final = prose.pieces_of(merge_neighbours(answer.rest, taken, last.part))
    stimulus, question, instruction = prose.divide(final, area)
    if (heading := last.heading) and _title_asks(last, question, area):
        stimulus, question = stimulus + question, [heading.without({"b"})]
    pages.append(stimulus)
    told = " ".join(p.words for p in chain(*pages, question) if isinstance(p, Paragraph))
    for slide, page in zip(slides, pages, strict=True):
        # Candidates see no title, and a sentence there may hold what the question is about.
        if slide.heading and _SENTENCE.fullmatch(slide.title) and slide.heading.words not in told:
            page.insert(0, slide.heading.without({"b"}))
            told += slide.heading.words
    content = Content(
        pages=tuple(map(prose.html_of, pages)),
        question=prose.html_of(question),
        instruction=prose.html_of(instruction),
        response=answer.response,
    )
    pieces = [*chain(*pages[:-1]), *final, *answer.parts]
    figures = [piece for piece in pieces if isinstance(piece, Figure)]
    spots = _even(answer.spots) if last.squares else answer.spots
    return Draft(slides, slides[0].title, content.sanitised(), figures, spots, answer.doubt)


def _restored(slides: list[Slide], stamp: Stamp) -> Draft | None:
    """An exported item that nobody has edited."""
    content, last = replace(stamp.content, slides=()).sanitised(), slides[-1]
    files = [
        link.part.data for s in slides for link in s.part.links.values() if link.kind == "image"
    ]
    known = {
        picture.name: picture
        for data in files
        for picture in (Picture(data, extension) for extension in ("png", "jpg", "gif"))
    }
    if not content.media <= set(known):
        return None
    pictures = tuple(known[name] for name in sorted(content.media))
    for picture in pictures:
        load_image(picture.name, picture.data)
    count = len(content.options) or 1
    spots = [Spot(box.frame) for box in last.boxes] or [
        Spot(square.box, index % count, index // count if content.rows else None)
        for index, square in enumerate(last.squares)
    ]
    return Draft(slides, stamp.title, content, [], spots, "", pictures)


def _title_asks(slide: Slide, question: list[prose.Piece], answers: Box | None) -> bool:
    """Quiz decks often have the question as the title, which candidates would never see."""
    lines = [piece for piece in question if isinstance(piece, Paragraph)]
    if not slide.title or any("?" in line.words for line in lines):
        return False
    is_stem = slide.title.count(" ") > 2 and all(
        is_instruction(line) or (answers and line.box.top > answers.bottom) for line in lines
    )
    return not lines or "?" in slide.title or is_stem


def _even(spots: list[Spot]) -> list[Spot]:
    """The dark square is often a copy of another size, and its box would show it."""
    width, height = (median(sides) / 2 for sides in zip(*(s.box.size for s in spots), strict=True))
    return [
        s._replace(box=Box(s.box.x - width, s.box.y - height, s.box.x + width, s.box.y + height))
        for s in spots
    ]


def _hides_options(slide: Slide, notes: Notes) -> bool:
    """A key that is a letter or a line of the slide, or a closing list, points at options."""
    if notes.settings.get("format") == "short_answer":
        return False
    lines = {comparable(unmarked(line.words)).lstrip("▪•–- ") for line in slide.paragraphs}
    labels = {match[1] for line in lines if (match := re.match(r"\(?(\w{1,4})[.)] ", line))}
    closing = sorted(slide.paragraphs, key=lambda line: line.box.top)[-3:]
    is_list = len(closing) == 3 and all(line.numbering and not asks(line) for line in closing)
    is_prose = all(line.words.endswith(".") for line in closing)
    counts = {str(n + 1) for n in range(len(lines))} & set(notes.keys)
    return bool(is_list and (counts or not is_prose)) or any(
        re.split(r" \(|, | [-–] ", comparable(key))[0] in lines
        or (len(labels) > 1 and re.split("[.)] ", comparable(key))[0].strip("()") in labels)
        or re.match(r"\(?[A-Za-z]\b(?! \w\w)|(?i:option|choice) \w+\.?$", key)
        for key in notes.keys
    )


def _answer(slide: Slide, notes: Notes) -> Answer:
    try:
        if slide.squares:
            return read_marked(slide, notes)
        if slide.boxes:
            return read_written(slide, notes)
        if answer := read_lettered(slide, notes) or read_true_or_false(slide, notes):
            return answer
        if notes.keys and not _hides_options(slide, notes):
            return read_written(slide, notes)
    except ValueError as error:  # a format's own rules, such as the number of options
        raise Fault("unsupported", str(error)) from error
    raise Fault(
        "too_few_options" if slide.ids else "no_answer_area",
        _(
            "The slide has no magenta squares, answer box or lettered options. Add them, give it "
            "the ID or title of the item that it belongs to, or hide it."
        ),
    )
