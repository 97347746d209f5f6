"""What is left of a slide beside its answer area, as stimulus, question and instruction."""

from dataclasses import replace
from itertools import groupby

from itembank.imports.decks.figures import Figure
from itembank.imports.decks.geometry import Box, around, reading_order, rows_of
from itembank.imports.decks.shapes import Shape, table_html
from itembank.imports.decks.text import Paragraph, Run, block_html, inline_html
from itembank.imports.decks.wording import asks, is_instruction

Piece = Paragraph | Shape


def pieces_of(blocks: list[Shape]) -> list[Piece]:
    """Paragraphs, tables and figures in reading order."""
    cells = [block for block in blocks if block.kind == "cell"]
    lines = [_line(row) for row in rows_of(cells)]
    ordered = reading_order([*(block for block in blocks if block not in cells), *lines])
    pieces: list[Piece] = []
    for block in ordered:
        pieces += block.paragraphs or [block]
    return pieces


def _line(cells: list[Shape]) -> Shape:
    """What remains of a row in a table of options, such as its headings."""
    paragraphs = [paragraph for cell in cells for paragraph in cell.paragraphs]
    runs = [run for paragraph in paragraphs for run in (Run(" · "), *paragraph.runs)]
    return replace(cells[0], paragraphs=[replace(paragraphs[0], runs=tuple(runs[1:]))])


def html_of(pieces: list[Piece]) -> str:
    html = []
    for _is_text, alike in groupby(pieces, lambda piece: isinstance(piece, Paragraph)):
        group = list(alike)
        html.append(block_html([piece for piece in group if isinstance(piece, Paragraph)]))
        html += [_block(piece) for piece in group if isinstance(piece, Shape)]
    return "".join(html)


def option_html(parts: list[Shape]) -> str:
    pieces = [p.html if isinstance(p, Figure) else inline_html(p.paragraphs) for p in parts]
    html = (" – " if all(part.kind == "cell" for part in parts) else " ").join(pieces)
    return html.replace('<math display="block">', "<math>")


def _block(block: Shape) -> str:
    if not isinstance(block, Figure):
        return table_html(block)
    labels = " · ".join(block.labels)
    return f"<p>{block.html}</p>" + (f"<p>{labels}</p>" if labels else "")


def divide(pieces: list[Piece], area: Box | None) -> tuple[list[Piece], list[Piece], list[Piece]]:
    """Stimulus, question and instruction. `area` is where the answers are."""
    question = _question(pieces, area)
    if not question:
        return pieces, [], []
    start = end = pieces.index(question)
    while start and _is_bold(pieces[start - 1]) and _follows(pieces[start], pieces[start - 1]):
        start -= 1
    stimulus, asked = pieces[:start], pieces[start : end + 1]
    instruction: list[Piece] = []
    last = pieces[end]
    for piece in pieces[end + 1 :]:
        column = around([last.box, area or last.box])
        if piece.box.top < last.box.top or piece.box.gap_across(column) > 0:
            stimulus.append(piece)  # a column beside the question
        elif isinstance(piece, Paragraph) and (
            instruction or is_instruction(piece) or _hints(piece, last)
        ):
            instruction.append(piece)
        else:
            asked.append(piece)
    return stimulus, [_unstressed(piece) for piece in asked], instruction


def _question(pieces: list[Piece], area: Box | None) -> Paragraph | None:
    def rank(paragraph: Paragraph) -> tuple[bool, ...]:
        above = not area or paragraph.box.top < area.top
        cell = paragraph.element.getparent().getparent().tag.endswith("}tc")
        return (
            not cell,
            above,
            not is_instruction(paragraph) or paragraph.bold,
            paragraph.bold and "?" in paragraph.words,
            asks(paragraph) and (paragraph.bold or "?" in paragraph.words),
            not area or paragraph.box.left < area.right,
        )

    return max(reversed([p for p in pieces if isinstance(p, Paragraph)]), key=rank, default=None)


def _follows(piece: Piece, earlier: Piece) -> bool:
    """Whether both are paragraphs of one text box."""
    both = isinstance(piece, Paragraph) and isinstance(earlier, Paragraph)
    return both and piece.element.getparent() is earlier.element.getparent()


def _hints(piece: Paragraph, question: Piece) -> bool:
    """In any language, a short plain line that ends the bold question's box is an instruction."""
    closing = piece.element.getnext() is None and len(piece.words) < 120 and not piece.numbering
    return closing and _is_bold(question) and not piece.bold and _follows(piece, question)


def _is_bold(piece: Piece) -> bool:
    return isinstance(piece, Paragraph) and piece.bold


def _unstressed(piece: Piece) -> Piece:
    """Pages set the question in bold themselves, and a lone bullet is no list."""
    if not isinstance(piece, Paragraph):
        return piece
    piece = piece.without({"b"}) if piece.bold else piece
    return replace(piece, numbering="") if piece.numbering == "•" and asks(piece) else piece
