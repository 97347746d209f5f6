"""Further columns are kept if they describe persons without telling who they are."""

import numpy as np
import polars as pl
from django.utils.translation import gettext as _

from itembank.imports.responses.layout import Layout
from itembank.imports.tables import Aliases, Table
from itembank.imports.tables.distinct import distinct_rows

MAX_COVARIATES = 100
_EMAIL = r"\w@[\w-]+\.\w"
_FULL_NAME = r"^\p{Lu}[\p{L}.'-]+,? \p{Lu}[\p{L} .'-]+$"
_MEASURE = r"^[-+]?(\d{1,3}|\d*[.,]\d+)$"
_usual = Aliases(
    {
        "school": ["schule", "class", "klasse", "section", "course", "kurs", "group", "gruppe"],
        "country": ["land", "region", "language", "sprache"],
        "booklet": ["testheft", "form"],
    }
)


def choose_covariates(layout: Layout, persons: pl.Series) -> dict[str, pl.Series]:
    """Each kept column's value for every row. The others' roles change to say why they went."""
    columns = layout.having("covariate")
    if len(columns) > MAX_COVARIATES:
        message = _(
            "{count} columns are neither items of this bank nor known, and at most {limit} can be "
            "covariates. Leave some out (--column HEADER=ignore, where * stands for any text)."
        )
        layout.object(None, "column", message.format(count=len(columns), limit=MAX_COVARIATES))
        return {}
    kept = {}
    for column in columns:
        cells = layout.table.frame[column]
        examples, pair = distinct_rows([persons, cells])
        pairs = pl.DataFrame({"person": persons[examples], "value": cells[examples]})
        if tidied := _tidy(layout.table, column, pairs.with_columns(count=np.bincount(pair))):
            cells = cells.replace(tidied)
            pairs = pairs.with_columns(pl.col("value").replace(tidied)).unique()
        pairs = pairs.drop_nulls()
        values, count = pairs["value"].unique(), pairs["person"].n_unique()
        asked = layout.mapped(column) == "covariate"
        doubtful = not asked and not _usual(column)
        if values.str.contains(_EMAIL).any() or (doubtful and _identifies(values, len(pairs))):
            layout.roles[column] = "private"
        elif not asked and (not count or len(pairs) > 1.5 * count):
            layout.roles[column] = "ignore"
        elif cells.has_nulls():
            value = pl.col("value")
            filled = value.fill_null(value.drop_nulls().first().over("person"))
            kept[column] = pl.DataFrame({"person": persons, "value": cells}).select(filled)["value"]
        else:
            kept[column] = cells
    return kept


def _tidy(table: Table, column: str, counts: pl.DataFrame) -> dict[str, str | None]:
    """What changes: SPSS's labels, no missing codes, and each value in its commonest spelling."""
    counts = counts.drop_nulls().group_by(text="value").agg(pl.sum("count"))
    text, missing = pl.col("text"), ["NA", *table.missing.get(column, ())]
    labels = {code: label for code, label in table.labels.get(column, {}).items() if label}
    spelling = text.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s|\.$", "")
    commonest = text.sort_by("count", "text").last().over(spelling)
    tidy = counts.select(text, tidy=pl.when(~text.is_in(missing)).then(commonest.replace(labels)))
    return dict(tidy.filter(text.ne_missing(pl.col("tidy"))).iter_rows())


def _identifies(values: pl.Series, count: int) -> bool:
    """Nearly everybody has a value of their own, and it is no age or measurement."""
    if len(values) <= 0.6 * count or values.str.contains(_MEASURE).all():
        return False
    return len(values) >= 5 or (len(values) == count and values.str.contains(_FULL_NAME).all())
