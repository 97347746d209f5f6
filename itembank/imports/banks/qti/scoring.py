"""The key of a QTI 2 or 3 item, from its declarations and its response processing."""

from collections.abc import Iterator
from decimal import Decimal

from django.utils.translation import gettext as _

from itembank.imports.banks import responses
from itembank.imports.banks.qti.nodes import Element, affirmed, words
from itembank.imports.banks.question import Question, unsupported
from itembank.imports.banks.remarks import Kept
from itembank.imports.banks.responses import Answer, Bound, Span
from itembank.imports.parsed import Fault
from itembank.items.formats import ShortAnswer

_COMPARISONS = ("match", "stringmatch", "member", "equal")
_FOREIGN_RULES = (
    "patternmatch",
    "substring",
    "customoperator",
    "equalrounded",
    "lookupoutcomevalue",
)


def stated_points(item: Element) -> float | None:
    outcomes = {one.get("identifier"): one for one in item.iterfind("outcomedeclaration")}
    if "MAXSCORE" in outcomes and (text := outcomes["MAXSCORE"].findtext("defaultvalue/value")):
        return _float(text)
    if "SCORE" in outcomes and (text := outcomes["SCORE"].get("normalmaximum")):
        return _float(text)
    return None


class Scoring:
    def __init__(self, question: Question, root: Element, interaction: Element) -> None:
        self._question, self._root = question, root
        self._name = interaction.get("responseidentifier")
        declared = (
            d for d in root.iterfind("responsedeclaration") if d.get("identifier") == self._name
        )
        if (declaration := next(declared, None)) is None:
            raise responses.no_key()
        self.declaration = declaration
        self._entries = declaration.findall("mapping/mapentry")
        self._correct = [words(value) for value in declaration.iterfind("correctresponse/value")]
        self._scores = [
            node
            for node in root.iterfind("responseprocessing//setoutcomevalue")
            if node.get("identifier", "").upper().startswith("SCORE")
        ]
        processing = root.find("responseprocessing")
        self._template = "" if processing is None else processing.get("template", "")

    @property
    def _is_mapped(self) -> bool:
        """Whether the mapping gives the score, rather than only a right or wrong."""
        mapped = any(score.find(".//mapresponse") is not None for score in self._scores)
        is_undeclared = not (self._template or self._scores)
        return bool(self._entries) and (mapped or "map_response" in self._template or is_undeclared)

    @property
    def gives_part_marks(self) -> bool:
        ticks = [test for test, _credit in self._rewarded() if self._comparisons(test, "member")]
        return self._is_mapped or len(ticks) > 1

    def credits(self) -> dict[str, float]:
        """By option or typed text. Where the file states the key twice, both must agree."""
        self._check_rules()
        mapped = {
            " ".join(entry.get("mapkey", "").split()): _float(entry.get("mappedvalue"))
            for entry in self._entries
        }
        ruled = {
            words(value): credit
            for test, credit in self._rewarded()
            for comparison in self._comparisons(test, *_COMPARISONS)
            for value in comparison.iter("basevalue")
        }
        stated = dict.fromkeys(self._correct, 1.0)
        if self._is_mapped:
            credits = mapped
        elif self._root.find("responseprocessing//correct") is not None:
            best = max((credit for _test, credit in self._rewarded()), default=1)
            credits = ruled | dict.fromkeys(self._correct, best)
        else:
            credits = ruled or stated or mapped
        if self._correct and not self._is_text:
            self._check_correct(credits)
        return credits

    def _check_correct(self, credits: dict[str, float]) -> None:
        least = min(credits.get(value, 0) for value in self._correct)
        if least <= 0:
            raise Fault("bad_key", _("The correct response earns nothing by the item's own rules."))
        most = least if self.declaration.get("cardinality", "single") == "single" else 0
        if any(credits[value] > most for value in credits.keys() - set(self._correct)):
            raise Fault("bad_key", _("The item's own rules reward more than its correct response."))

    def default_credit(self) -> float:
        mapping = self.declaration.find("mapping")
        return (
            _float(mapping.get("defaultvalue", "0"))
            if self._is_mapped and mapping is not None
            else 0
        )

    def short_answer(self) -> ShortAnswer:
        if self.declaration.get("basetype") in ("float", "integer"):
            return responses.numeric(self._question, self._spans())
        default = "false" if self._root.get("qti3") else "true"
        flags = [entry.get("casesensitive", default) for entry in self._entries if self._is_mapped]
        flags += [node.get("casesensitive", "true") for node in self._root.iter("stringmatch")]
        answers = [Answer(text, credit) for text, credit in self.credits().items()]
        is_cased = not flags or bool({"true", "1"} & set(flags))
        return responses.typed(self._question, answers, case_sensitive=is_cased)

    @property
    def _is_text(self) -> bool:
        return self.declaration.get("basetype") == "string"

    def _check_rules(self) -> None:
        # Our own export repeats its mapping as patterns, to forgive stray spaces.
        is_own = self._root.get("toolname") == "itembank"
        for processing in self._root.iterfind("responseprocessing"):
            if not is_own and (rule := next(processing.iter(*_FOREIGN_RULES), None)) is not None:
                raise unsupported(_("scoring by {rule}").format(rule=rule.tag))
        name = self._template.rpartition("/")[2].removesuffix(".xml")
        if name and not name.lower().startswith(("match_correct", "map_response", "cc2_")):
            self._question.keep(Kept.SCORING, self._template)

    def _rewarded(self) -> Iterator[tuple[Element, float]]:
        """The tests after which the rules set a score above 0."""
        for score in self._scores:
            branch = score.getparent()
            if branch is not None and branch.tag in ("responseif", "responseelseif"):
                values = [_float(value.text) for value in score.iter("basevalue")]
                is_penalty = score.find(".//subtract/variable") is not None
                if (credit := values[0] if values else 1) > 0 and not is_penalty:
                    yield branch[0], credit

    def _comparisons(self, test: Element, *tags: str) -> list[Element]:
        return [
            node
            for node in affirmed(test, *tags)
            if any(
                variable.get("identifier") == self._name for variable in node.iterfind("variable")
            )
        ]

    def _spans(self) -> list[Span]:
        spans = []
        for test, credit in self._rewarded():
            for equal in self._comparisons(test, "equal"):
                values = [words(value) for value in equal.iterfind("basevalue")] or self._correct
                spans += [_tolerated(responses.number(value), equal, credit) for value in values]
            bounds: dict[Element | None, list[Bound]] = {}
            for bound in self._comparisons(test, "gte", "gt", "lte", "lt"):
                is_lower = str(bound.tag).startswith("g") == (bound[0].tag == "variable")
                value = responses.number(bound.findtext("basevalue"))
                is_strict = bound.tag in ("gt", "lt")
                bounds.setdefault(bound.getparent(), []).append(Bound(value, is_lower, is_strict))
            whole = self.declaration.get("basetype") == "integer"
            spans += [responses.between(pair, credit, whole=whole) for pair in bounds.values()]
        exact = self.credits().items()
        return spans or [responses.around(value, "0", credit) for value, credit in exact]


def _tolerated(value: Decimal, equal: Element, credit: float) -> Span:
    mode = equal.get("tolerancemode", "exact")
    widths = [responses.number(text) for text in equal.get("tolerance", "").split()]
    if mode == "exact" or not widths:
        return Span(value, value, credit)
    scale = abs(value) / 100 if mode == "relative" else 1
    return Span(value - widths[0] * scale, value + widths[-1] * scale, credit)


def _float(text: str | None) -> float:
    return float(responses.number(text))
