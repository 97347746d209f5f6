"""What the columns of response files are called."""

import re

from itembank.imports.tables import Aliases, fold

_SPELLINGS = {
    "person": "person id, personen id, personennummer, persons, personen, candidate, candidate id, "
    "examinee, examinee id, student id, student number, idstud, participant, participant id, "
    "respondent, respondent id, test taker, test taker id, subject id, pid, proband, probanden id, "
    "vp, vpn, versuchsperson, teilnehmer, teilnehmer id, teilnehmerin, teilnehmernummer, "
    "prüfling, kandidat, schüler id, matrikelnummer, matrikelnr, id number, id nummer, user id, "
    "id, student, schüler, schülerin, pupil, learner, user, username, anmeldename, login, "
    "kennung, sis id, sis user id, session id",
    "item": "item id, items, item name, item code, item nr, item number, source id, question id, "
    "task id, aufgaben id, aufgabennummer, fragen id, aufgabe, question, frage, task",
    "score": "scores, item score, points, punkte, punktzahl, resp, mark, marks, correct, "
    "is correct, richtig, korrekt, bewertung, scored",
    "answer": "answers, raw answer, given answer, antwort, choice, option, selected option",
    "response": "responses, value, wert",
    "position": "pos, item position, order, sequence, reihenfolge",
    "seconds": "secs, sec, sekunden, rt, response time, time s, time seconds, time spent, "
    "time taken, duration, dauer, zeit s, bearbeitungszeit, antwortzeit",
    "date": "datum, test date, testdatum, timestamp, zeitstempel, datetime, submitted",
    "attempt": "attempt number, attempt nr, versuch, durchgang",
}
SPELLINGS = {name: [name, *others.split(", ")] for name, others in _SPELLINGS.items()}
plain_name = Aliases(SPELLINGS)
personal = Aliases(
    {
        "email": ["email address", "mail", "e-mail-adresse"],
        "name": ["full name", "student name", "candidate name", "vollständiger name"],
        "surname": ["last name", "family name", "nachname", "familienname"],
        "first name": ["given name", "forename", "vorname"],
        "address": ["adresse", "anschrift", "street", "straße"],
    }
)
_PRIVATE = re.compile(
    "name$|^name|mail|add?ress|anschrift|strasse|street|phone|telefon|mobil|handy|^tel$|^ip$|"
    "^dob$|birthda|dateofbirth|geburtsdatum|geburtstag|^plz$|postleitzahl|postcode|postalcode|"
    "^zip(code)?$|^(pre)?nom$|^(teacher|instructor|lehrer(in)?|lehrkraft|parent|eltern)$|"
    "^(comments?|remarks?|notes|kommentare?|bemerkung(en)?|anmerkung(en)?)$"
)


def is_private(header: str) -> bool:
    return bool(personal(header) or _PRIVATE.search(fold(header)))


def rank(header: str, name: str) -> int:
    """Of several columns that could be `name`, the one with the lowest rank is."""
    return [fold(text) for text in SPELLINGS[name]].index(fold(header))
