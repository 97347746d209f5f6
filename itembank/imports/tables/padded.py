"""Numbers that a workbook shows with leading zeros, which are IDs and are read as shown.

The parser knows no number formats, so such cells are turned into text before it sees them.
"""

import io
import re
from zipfile import ZipFile

from itembank.imports.archives import Archive

_STYLES, _CONTENT = "xl/styles.xml", "content.xml"
_XLSX_NUMBER = re.compile(rb"<((?:\w+:)?c)( [^<>]*)><((?:\w+:)?v)>(\d+)(?:\.0)?</\3>")
_ODS_PADDED = re.compile(
    rb'office:value-type="float" office:value="\d+"([^<>]*>\s*<text:p>0\d+</text:p>)'
)


def padded_as_text(archive: Archive, data: bytes) -> bytes:
    changed = _xlsx_parts(archive) if _STYLES in archive else _ods_parts(archive)
    if not changed:
        return data
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as copy:
        for name in archive.names:
            copy.writestr(name, changed.get(name) or archive.read(name))
    return buffer.getvalue()


def _xlsx_parts(archive: Archive) -> dict[str, bytes]:
    styles = archive.xml(_STYLES)
    digits = {
        entry.get("numFmtId"): len(code)
        for entry in styles.iterfind("{*}numFmts/{*}numFmt")
        if re.fullmatch("0{2,30}", code := entry.get("formatCode", ""))
    }
    widths = {
        b"%d" % index: digits[style.get("numFmtId")]
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if style.get("numFmtId") in digits
    }

    def as_shown(cell: re.Match[bytes]) -> bytes:
        tag, attributes, value_tag, number = cell.groups()
        attributes = attributes.replace(b' t="n"', b"")
        style = re.search(rb' s="(\d+)"', attributes)
        if not style or style[1] not in widths or b" t=" in attributes:
            return cell[0]
        shown = number.zfill(widths[style[1]])
        return b'<%b%b t="str"><%b>%b</%b>' % (tag, attributes, value_tag, shown, value_tag)

    sheets = [name for name in archive.names if widths and "worksheets/" in name]
    return {name: _XLSX_NUMBER.sub(as_shown, archive.read(name)) for name in sheets}


def _ods_parts(archive: Archive) -> dict[str, bytes]:
    if _CONTENT not in archive:
        return {}
    content, count = _ODS_PADDED.subn(rb'office:value-type="string"\1', archive.read(_CONTENT))
    return {_CONTENT: content} if count else {}
