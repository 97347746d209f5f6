"""What a deck gave, in the words of an expected file."""

import re

from itembank.items.markup import plain


def option_text(html):
    return plain(re.sub("<math.*?</math>", "", html))


def differences(parsed, expected):
    items = [item for item in parsed.items if not item.held]
    problems = [*parsed.problems, *(item.held for item in parsed.items if item.held)]
    found = {
        "items": [list(item.slides) for item in items],
        "problems": sorted((p.place.slide, p.kind, p.id) for p in problems),
        "skipped": [(s.place.slide, s.reason) for s in parsed.skipped],
    }
    wanted = {
        "items": [item["slides"] for item in expected["items"]],
        "problems": [(p["slide"], p["kind"], p["id"]) for p in expected.get("problems", [])],
        "skipped": [(s["slide"], s["reason"]) for s in expected.get("skipped", [])],
    }
    if found != wanted:
        return [(found, wanted, [problem.message for problem in problems])]
    return [
        (item.slides, name, value, want[name])
        for item, want in zip(items, expected["items"], strict=True)
        for name, value in _fields(item, want).items()
        if name in want and value != want[name]
    ]


def _fields(item, want):
    content, html = item.content, "".join(item.content.html)
    figures = want.get("charts", 0) + ("drawing made of shapes" in want.get("features", ()))
    return {
        "id": item.id,
        "title": item.title,
        "format": content.format,
        "pages": len(content.pages),
        "options": [option_text(option) for option in content.options],
        "options_html": list(content.options),
        "rows": [plain(row) for row in content.rows],
        "key": content.response.key_list,
        "text_contains": [text for text in want["text_contains"] if text in content.text],
        "html_contains": [text for text in want.get("html_contains", ()) if text in html],
        "images": html.count("<img") - figures,
        "option_images": "".join(content.options).count("<img"),
        "tables": html.count("<table"),
        "math": _latex(html),
        "options_math": _latex("".join(content.options)),
    }


def _latex(html):
    formulas = []
    for formula in re.findall("<math.*?>(.*?)</math>", html):
        formula = re.sub("<m[ino]>(.*?)</m[ino]>", r"{\1}", formula)
        formula = re.sub("<msup>{(.*?)}({.*?})</msup>", r"{\1^\2}", formula)
        formula = re.sub("<mfrac>(.*?)</mfrac>", r"\\frac\1", formula)
        formulas.append(re.sub(r"^({[^{}]*})+", lambda m: re.sub("[{}]", "", m[0]), formula))
    return formulas
