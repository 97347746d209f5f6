"""jsCAT: a list of objects with a, b, c and d."""

from exports import checks
from exports.files import Export, export_of, json_file
from exports.notes import readme
from exports.snapshot import Snapshot

HOW_TO_LOAD = """
    pool.json is the list of stimuli that jsCAT takes. d is the upper asymptote.

        const {{ Cat }} = require("@bdelab/jscat");
        const pool = require("./pool.json");
        const cat = new Cat({{
          method: "EAP", itemSelect: "MFI", theta: {start}, priorPar: [{mean}, {sd}],
        }});
        const {{ nextStimulus, remainingStimuli }} = cat.findNextItem(pool);

    jsCAT has no Bayes modal estimate, and does not balance subdomains.
"""


def export(snapshot: Snapshot) -> Export:
    snapshot = snapshot.only(checks.calibrated, checks.one_point)
    pool = [
        {"id": item.id, "source_id": item.source_id or None, "subdomain": item.subdomain}
        | {"a": item.curve.a, "b": item.curve.b, "c": item.curve.c, "d": 1}
        for item in snapshot.items
    ]
    scale = snapshot.population
    note = HOW_TO_LOAD.format(start=snapshot.start_theta, mean=scale.mean, sd=scale.sd)
    return export_of(snapshot, "jscat", {"pool.json": json_file(pool)} | readme(snapshot, note))
