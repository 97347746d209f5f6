"""What the columns of an item table mean."""

import re
from collections.abc import Mapping
from string import ascii_lowercase

from django.utils.translation import gettext as _

from itembank.errors import Refusal
from itembank.imports.tables import Aliases, Table, fold

SPELLINGS = {
    "id": "item id, structured id, Kennung, Aufgaben-ID",
    "source_id": "item, item name, item code, code, label, external id, Quell-ID, Aufgabennummer",
    "slide": "Folie",
    "title": "name, item title, Titel, Aufgabentitel",
    "domain": "subject, Domäne, Fach",
    "subdomain": "content area, content domain, Subdomäne, Inhaltsbereich, Teilbereich",
    "demand": "cognitive demand, cognitive domain, Anforderung, kognitive Anforderung, "
    "Anforderungsbereich",
    "format": "type, item type, question type, response format, Typ, Antwortformat, Aufgabentyp",
    "stimulus": "passage, Stimulustext, Einleitung",
    "shared_stimulus": "gemeinsamer Stimulus",
    "question": "stem, prompt, question text, Frage, Fragetext, Aufgabenstellung",
    "instruction": "instructions, Anweisung, Instruktion",
    "options": "number of options, option count, Optionen, Anzahl Optionen, Antwortoptionen",
    "key": "answer, correct, correct answer, correct answers, correct option, right answer, "
    "answer key, solution, Lösung, Schlüssel, richtige Antwort",
    "max_score": "points, max points, maximum score, Punkte, Höchstpunktzahl, Maximalpunktzahl",
    "partial_credit": "Teilpunkte",
    "tolerance": "Toleranz",
    "unit": "Einheit",
    "case_sensitive": "Groß-/Kleinschreibung",
    "status": "state",
    "source": "Quelle",
    "origin": "Herkunft",
    "enemies": "enemy, enemy items, Ausschlüsse",
    "band": "difficulty band, expected difficulty, Schwierigkeitsstufe",
    "expected_seconds": "seconds, expected time in seconds, Sekunden",
    "tags": "tag, keywords, Schlagwörter, Schlagworte",
    "rights_holder": "copyright holder, Rechteinhaber",
    "rights_licence": "rights license, licence, license, Lizenz",
    "rights_purposes": "purposes, Zwecke, Nutzungszwecke",
    "rights_until": "valid until, expires, Rechte bis, gültig bis",
    "rights_evidence": "Nachweis",
    "model": "irt model, Modell",
}
PARAMETER_SPELLINGS = {
    "D": "scaling, scaling constant",
    "a": "discrimination, slope, Diskrimination",
    "b": "difficulty, Schwierigkeit",
    "c": "guessing, Rateparameter",
    "se_a": "a se",
    "se_b": "b se, se, standard error, Standardfehler",
    "se_c": "c se",
    "n": "sample size, Stichprobe",
}
_NUMBERED = {
    "step": "step|schwelle",
    "se_step": "sestep",
    "row_": "row|statement|zeile|aussage",
    "stimulus_": "stimulus",
    "distractor_": "distractor|distraktor|(?:incorrect|wrong)(?:answer)?|falscheantwort",
}
_OPTION = re.compile(
    r"(?:option|opt|choice|alternative|response|answer|answerchoice|answeroption|antwort|antwortoption)"
    r"([a-h]|[1-9]\d?|(?<=option)[a-z])|([a-h])"
)


def _aliases(spellings: Mapping[str, str]) -> Aliases:
    return Aliases({name: others.split(", ") for name, others in spellings.items()})


_PLAIN, _PARAMETERS = _aliases(SPELLINGS), _aliases(PARAMETER_SPELLINGS)


def meaning(header: str, beside_model: bool = True) -> str | None:
    """The column's plain name. Without a model, the columns A to D are options."""
    if name := _PLAIN(header) or (beside_model and _PARAMETERS(header)):
        return name
    folded = fold(header)
    for name, spellings in _NUMBERED.items():
        if match := re.fullmatch(f"(?:{spellings})([1-9][0-9]?)", folded):
            return f"{name}{match[1]}" if beside_model or "step" not in name else None
    if (match := _OPTION.fullmatch(folded)) and not (match[2] and beside_model):
        mark = match[1] or match[2]
        letter = ascii_lowercase[int(mark) - 1 : int(mark)] if mark.isdigit() else mark
        return f"option_{letter}" if letter else None
    if match := re.fullmatch(r"(origin|field)[\W_]+(\w.*)", header, re.IGNORECASE):
        return f"{match[1].lower()}_{match[2]}"
    return None


def meanings(table: Table, chosen: Mapping[str, str]) -> dict[str, str | None]:
    """The plain name of each column of the table's frame. `chosen` overrides the headers."""
    texts = dict(zip(table.frame.columns, table.headers, strict=True))
    texts = {column: chosen.get(column, header) for column, header in texts.items()}
    beside_model = "model" in map(meaning, texts.values())
    return {column: meaning(text, beside_model) for column, text in texts.items()}


def map_columns(table: Table, chosen: Mapping[str, str]) -> dict[str, str]:
    """The column of the table's frame for each plain name."""
    columns: dict[str, str] = {}
    for column, name in meanings(table, chosen).items():
        if name in columns:
            message = _("{file}: the columns “{first}” and “{second}” both mean {name}. Keep one.")
            raise Refusal(
                message.format(file=table.name, first=columns[name], second=column, name=name)
            )
        if name:
            columns[name] = column
        elif chosen.get(column):
            raise Refusal(_("An item table has no column {name}.").format(name=chosen[column]))
    return columns
