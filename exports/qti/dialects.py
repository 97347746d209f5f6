"""The two versions of QTI differ mostly in spelling, so one writer serves both."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from lxml import etree

from exports.xml import Element, element

IMS = "http://www.imsglobal.org/xsd"


@dataclass(frozen=True)
class Dialect:
    version: str  # as in namespaces and resource types
    namespace: str
    manifest_namespace: str
    schema: tuple[str, str]
    template: str
    usage_type: str

    @property
    def is_qti3(self) -> bool:
        return self.version == "v3p0"

    def __call__(self, name: str, /, *children: Any, **attributes: Any) -> Element:
        """An element, named as in QTI 2.1."""
        if self.is_qti3:
            name = f"qti-{_kebab(name)}"
            attributes = {_kebab(key): value for key, value in attributes.items()}
        return self.html(name, *children, **attributes)

    def html(self, name: str, /, *children: Any, **attributes: Any) -> Element:
        return element(self.namespace, name, *children, **attributes)


def identifier(item_id: str) -> str:
    """An ID pattern may begin with a digit, which an XML name may not."""
    try:
        return etree.QName(item_id).localname
    except ValueError:
        return f"item-{item_id}"


@cache
def _kebab(name: str) -> str:
    return re.sub("[A-Z]", lambda match: f"-{match[0].lower()}", name)


QTI3 = Dialect(
    "v3p0",
    f"{IMS}/imsqtiasi_v3p0",
    f"{IMS}/qti/qtiv3p0/imscp_v1p1",
    ("QTI Package", "3.0.0"),
    "https://purl.imsglobal.org/spec/qti/v3p0/rptemplates/{}.xml",
    "qtiusagedata/xml",
)
QTI21 = Dialect(
    "v2p1",
    f"{IMS}/imsqti_v2p1",
    f"{IMS}/imscp_v1p1",
    ("QTIv2.1 Package", "1.0.0"),
    "http://www.imsglobal.org/question/qti_v2p1/rptemplates/{}",
    "webcontent",
)
