from dataclasses import dataclass


@dataclass(frozen=True)
class Size:
    items: int  # in the bank
    pool: int  # of them in the domain that is calibrated
    responses: int  # in a year's log
    month: int  # responses in the month after it, and to a paper form
    package: int  # items in a QTI package
    slides: int


SIZES = {
    "tiny": Size(210, 60, 10_000, 10_000, 5, 2),  # only for trying the benchmark itself
    "usual": Size(300, 300, 50_000, 10_000, 100, 10),
    "tenfold": Size(3_000, 3_000, 500_000, 100_000, 1_000, 100),
    "top": Size(100_000, 5_000, 10_000_000, 1_000_000, 10_000, 300),
}
