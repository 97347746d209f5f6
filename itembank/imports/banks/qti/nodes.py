"""One spelling for every version of QTI: <qti-item-body> and <itemBody> both become <itembody>."""

from html import escape

from lxml import etree
from lxml.etree import _Element as Element

__all__ = ["Element", "affirmed", "inner_html", "name_of", "normalise", "remove", "words"]


def name_of(node: Element) -> str:
    name = str(node.tag).rpartition("}")[2]
    return name[4:].replace("-", "") if name.startswith("qti-") else name.lower()


def normalise(root: Element) -> Element:
    """In place. The root remembers its spelling in the attribute `qti3`."""
    if str(root.tag).rpartition("}")[2].startswith("qti-"):
        root.set("qti3", "true")
    for node in root.iter():
        node.tag = name_of(node)
        for name in map(str, node.keys()):
            plain = name.rpartition("}")[2].lower()
            plain = plain if plain.startswith("data-") else plain.replace("-", "")
            if plain != name:
                node.set(plain, node.attrib.pop(name))
    etree.cleanup_namespaces(root)
    return root


def words(node: Element | None) -> str:
    return "" if node is None else " ".join("".join(map(str, node.itertext())).split())


def affirmed(test: Element, *tags: str) -> list[Element]:
    """The comparisons that a test wants to hold."""
    return [node for node in test.iter(*tags) if not len(list(node.iterancestors("not"))) % 2]


def inner_html(node: Element) -> str:
    children = (etree.tostring(child, encoding="unicode") for child in node)
    return escape(node.text or "", quote=False) + "".join(children)


def remove(node: Element, text: str = "") -> None:
    """Takes the element out and puts the text in its place. What follows it stays."""
    parent, previous = node.getparent(), node.getprevious()
    if parent is None:
        return
    if previous is None:
        parent.text = f"{parent.text or ''}{text}{node.tail or ''}"
    else:
        previous.tail = f"{previous.tail or ''}{text}{node.tail or ''}"
    node.tail = None
    parent.remove(node)
