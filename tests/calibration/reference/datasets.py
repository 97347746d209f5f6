"""Wide tables of scores: our own, and the public ones in the shared folder."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from calibration import Responses


@dataclass(frozen=True)
class Dataset:
    """An item's name starts with a capital letter, and a covariate's does not."""

    table: pl.DataFrame

    @classmethod
    def read(cls, path):
        return cls(pl.read_csv(path, infer_schema_length=None))

    @classmethod
    def shared(cls, folder):
        """With raw answers scored by the key, so that an omission is wrong."""
        table = cls.read(next(folder.glob("responses.csv*"))).table
        raw = [name for name in cls(table).items if table[name].dtype == pl.String]
        return cls(table.with_columns(_scored(folder, name) for name in raw))

    @property
    def items(self):
        return [name for name in self.table.columns if name[0].isupper()]

    @property
    def scores(self):
        return self.table.select(self.items).to_numpy().astype(float)

    @property
    def responses(self):
        """Items are numbered in the table's order."""
        return Responses.from_wide(self.scores)

    def column(self, name):
        return np.asarray(self.table[name])


def item_property(folder, name):
    return dict(pl.read_csv(folder / "items.csv").select("source_id", name).iter_rows())


def _scored(folder, item):
    return (pl.col(item) == item_property(folder, "key")[item]).cast(pl.Int8)
