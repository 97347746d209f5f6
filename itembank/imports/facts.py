"""What a file may say about an item besides its content. Whatever is empty, it did not say."""

from datetime import date

from msgspec import Struct

from itembank.items.attributes import Attributes


class Cells(Struct, frozen=True, omit_defaults=True):
    """The parts of the content that a table row brings. Texts are HTML, except for the key."""

    format: str = ""
    pages: tuple[str, ...] = ()
    question: str = ""
    instruction: str = ""
    options: tuple[str, ...] = ()  # empty where the row does not bring that one
    option_count: int | None = None
    rows: tuple[str, ...] = ()
    key: str = ""
    max_score: int | None = None
    partial_credit: bool | None = None
    tolerance: float | None = None
    case_sensitive: bool | None = None
    unit: str = ""


class Parameters(Struct, frozen=True, omit_defaults=True):
    """With D = 1, under the names of `ParameterRecord`."""

    model: str
    b: float
    a: float = 1.0
    c: float = 0.0
    steps: list[float] = []
    se_a: float | None = None
    se_b: float | None = None
    se_c: float | None = None
    se_steps: list[float] = []
    n: int | None = None


class Provenance(Struct, frozen=True, omit_defaults=True):
    """`source`, and the fields of `Terms`."""

    source: str = ""
    holder: str = ""
    licence: str = ""
    purposes: tuple[str, ...] = ()
    until: date | None = None
    evidence: str = ""


class SharedStimulus(Struct, frozen=True):
    """Without pages it refers to the bank's stimulus of that title."""

    title: str
    pages: tuple[str, ...] = ()


class Facts(Struct, frozen=True, omit_defaults=True):
    file: str = ""  # where they stand, if not at the item's place
    source_id: str = ""
    # Another system's identifier may be as common as "Q1", so it proves less than a source ID.
    source_id_is_local: bool = False
    domain: str = ""
    subdomain: str = ""
    demand: str = ""
    labels: tuple[str, ...] = ()  # categories and tags, which classify if the framework has them
    cells: Cells = Cells()
    stimulus: SharedStimulus | None = None
    status: str = ""
    provenance: Provenance = Provenance()
    origin: dict[str, str] = {}
    enemies: tuple[str, ...] = ()
    parameters: Parameters | None = None
    attributes: Attributes = Attributes()
