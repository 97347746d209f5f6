"""Building XML documents. Text only ever enters as text."""

from typing import Any

from lxml import etree

Element = etree._Element


def element(namespace: str | None, name: str, /, *children: Any, **attributes: Any) -> Element:
    """Children are elements or values. None is left out, and `class_` stands for `class`."""
    nsmap: Any = {None: namespace} if namespace else None
    node = etree.Element(f"{{{namespace}}}{name}" if namespace else name, nsmap=nsmap)
    for key, value in attributes.items():
        if value is not None:
            node.set(key.removesuffix("_"), _text(value))
    last = None
    for child in children:
        if isinstance(child, Element):
            node.append(last := child)
        elif child is not None and last is not None:
            last.tail = (last.tail or "") + _text(child)
        elif child is not None:
            node.text = (node.text or "") + _text(child)
    return node


def document(root: Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"


def _text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
