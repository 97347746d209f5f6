"""The texts and pictures of QTI 1.2, and the passages that its items share."""

from html import escape

from itembank.imports.banks import foreign_html
from itembank.imports.banks.qti.nodes import Element, inner_html, words
from itembank.imports.banks.question import Question
from itembank.imports.facts import SharedStimulus

_CANDIDATES = ("All", "Candidate")


def html_of(question: Question, material: Element) -> str:
    return foreign_html.convert(question, "".join(map(_as_html, material)))


class Passages:
    """Canvas keeps a passage in an item of its own, and other systems in the section."""

    def __init__(self, root: Element) -> None:
        self._items = {item.get("ident"): item for item in root.iter("item")}
        self._sections = {
            section: [
                material
                for part in section
                if part.tag in ("presentation_material", "rubric")
                if part.get("view", "All") in _CANDIDATES
                for material in part.iter("material")
            ]
            for section in root.iter("section")
        }

    def of(self, question: Question, item: Element, parent: str) -> SharedStimulus | None:
        """`parent` is the identifier of the item that holds the passage, if one does."""
        if parent and parent not in self._items:
            return SharedStimulus(parent[:80], (question.missing_passage(parent[:80]),))
        holders = [(one, self._sections[one]) for one in item.iterancestors("section")][::-1]
        if parent:
            holder = self._items[parent]
            holders.append((holder, holder.findall("presentation//material")))
        if not (holders := [(holder, materials) for holder, materials in holders if materials]):
            return None
        parts = (html_of(question, one) for _holder, materials in holders for one in materials)
        page = "".join(map(foreign_html.paragraphs, parts))
        title = holders[-1][0].get("title") or holders[-1][0].get("ident") or question.title
        return SharedStimulus(title, (page,)) if page else None


def _as_html(part: Element) -> str:
    match part.tag:
        case "mattext" | "matemtext" if not part.get("uri"):
            is_html = "html" in part.get("texttype", "")
            text = part.text or ""
            html = (
                inner_html(part) if len(part) else text if is_html else foreign_html.from_text(text)
            )
            return f"<em>{html}</em>" if part.tag == "matemtext" else html
        case "matimage":
            address = part.get("uri") or f"data:;base64,{words(part)}"
            return f'<img src="{escape(address)}" alt="{escape(part.get("label", ""))}">'
        case "matbreak":
            return "<br>"
        case "qticomment" | "altmaterial":
            return ""
    return f'<embed src="{escape(part.get("uri") or str(part.tag))}">'
