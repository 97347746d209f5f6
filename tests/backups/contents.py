"""What a backup holds, in a form that two backups can be compared by."""

import json
from zipfile import ZipFile

BOOKKEEPING = ("backed up", "restored")


def contents(path):
    with ZipFile(path) as archive:
        manifest = json.loads(archive.read("manifest.json"))
        found = {name: archive.read(f"files/{name}") for name in manifest["files"]}
        for label, table in manifest["tables"].items():
            lines = archive.read(f"tables/{label}.jsonl").splitlines()
            rows = [dict(zip(table["columns"], json.loads(line), strict=True)) for line in lines]
            found[label] = [row for row in rows if row.get("verb") not in BOOKKEEPING]
    return found
