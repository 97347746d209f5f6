"""Sending a stored file. Players ask for parts of a recording, and cannot seek without them."""

import re
from collections.abc import Iterator

from django.core.files.storage import default_storage
from django.http import HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase

from itembank.items import markup
from itembank.items.models import Media

_CHUNK = 2**18


def send_media(media: Media, wanted: str) -> HttpResponseBase:
    """`wanted` is the Range header. For anything but one range of bytes, the whole file goes."""
    size = default_storage.size(media.file)
    span = _span(wanted, size)
    if span is not None and not span:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    sent = span or range(size)
    headers = {"Accept-Ranges": "bytes", "Content-Length": str(len(sent))}
    if span:
        headers["Content-Range"] = f"bytes {span.start}-{span.stop - 1}/{size}"
    return StreamingHttpResponse(
        _chunks(media.file, sent),
        content_type=markup.media_type(media.name),
        status=206 if span else 200,
        headers=headers,
    )


def _span(wanted: str, size: int) -> range | None:
    if match := re.fullmatch(r"bytes=([0-9]{1,18})-([0-9]{0,18})", wanted):
        return range(int(match[1]), min(int(match[2] or size) + 1, size))
    if match := re.fullmatch(r"bytes=-([0-9]{1,18})", wanted):
        return range(max(size - int(match[1]), 0), size)
    return None


def _chunks(path: str, span: range) -> Iterator[bytes]:
    with default_storage.open(path) as file:
        file.seek(span.start)
        for start in span[::_CHUNK]:
            yield file.read(min(_CHUNK, span.stop - start))
