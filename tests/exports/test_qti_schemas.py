from functools import cache

import pytest
from lxml import etree

from itembank.items import markup
from itembank.items.formats import SingleChoice
from tests.exports.releases import BELL, FIGURE, FILM, Spec, asking, exported, release_of, unpacked

pytestmark = pytest.mark.shared

QTI3 = ["qtiv3p0/imsqti_asiv3p0_v1p0.xsd", "qtiv3p0/imsqti_asiv3p0_sbacv1p0_v1p0.xsd"]
SCHEMAS = {
    "imsqtiasi_v3p0": QTI3,
    "qti/qtiv3p0/imscp_v1p1": ["qtiv3p0/imsqtiv3p0_imscpv1p2_v1p0.xsd"],
    "imsqti_usagedata_v3p0": ["qtiv3p0/imsqti_usagedatav3p0_v1p0.xsd"],
    "imsqti_v2p1": ["qtiv2p1p1/imsqti_v2p1p1.xsd"],
    "imscp_v1p1": ["imscp_v1p1.xsd"],
    "imsqti_usagedata_v2p1": ["qtiv2p1/imsqti_usagedata_v2p1.xsd"],
    "imsqti_metadata_v2p1": ["qtiv2p1/imsqti_metadata_v2p1.xsd"],
    "LOM": ["imsmd_loose_v1p3p2.xsd"],
}
AWKWARD_HTML = [
    "bare text&nbsp;with <u>under</u>, <s>struck</s> and a<br>break<hr>",
    f'<img src="media/{FIGURE.name}" width="40px" height="30"><pre>a <b>b</b></pre>',
    "<b><p>a block in bold</p></b><h3><div>and in a heading</div></h3><u><ul><li>x</li></ul></u>",
    '<ol type="a" start="3"><li>c</li><ul><li>nested</li></ul>stray</ol><li>alone</li><ul></ul>',
    "<blockquote>said <i>so</i></blockquote><blockquote></blockquote>",
    '<table><tr><th scope="x" colspan="two">h</th></tr><tr></tr><tr><td rowspan="2">d</table>',
    "<table><caption><p>Prices</p></caption><thead><tr><th>only a head</table><table></table>",
    "<table><caption>T</caption><tbody><tr><td>1</tbody><thead><tr><th>late</thead></table>",
    f'<p>Hear <audio src="media/{BELL.name}" title="A bell"></audio></p>',
    f'<video src="media/{FILM.name}" width="320"></video>',
    "<math>x<mtext><b>bold</b></mtext></math><math></math><mi>stray</mi>",
]
FORMULAS = [
    r"\frac{a}{b} + \sqrt[3]{x^2_i} \cdot \binom{n}{k}",
    r"\sum_{i=1}^{n} i \quad \int_0^\infty e^{-x}\,dx \! \; \lim_{x \to 0} \sin x",
    r"\left( \begin{array}{lc} 1 & 2 \\ 3 & 4 \end{array} \right) \begin{pmatrix}a\\b\end{pmatrix}",
    r"f(x) = \begin{cases} 1 & x < 0 \\ 0 & \text{else} \end{cases}",
    r"\vec{v} \overline{AB} \hat{x} \underbrace{a+b}_{c} \mathbb{R} \mathbf{x} \mathrm{kg}",
    r"\boxed{x} \cancel{y} \phantom{z} \displaystyle \dfrac12 \tfrac12 \bigl( 30^\circ \bigr)",
    r"\begin{align} a &= b \\ c &= d \end{align}",
    r"a \bmod b \pmod{3} \overset{!}{=} \xrightarrow{f} \hspace{1cm} \operatorname{ggT} 5\%",
]


@cache
def schema(path):
    return etree.XMLSchema(etree.parse(path))


def faults(shared, export):
    found = []
    for name, data in unpacked(export).items():
        if not name.endswith(".xml"):
            continue
        root = etree.fromstring(data)
        # The schema of a QTI 2.1 manifest skips the metadata.
        skipped = "{http://www.imsglobal.org/xsd/imsqti_metadata_v2p1}qtiMetadata", "{*}lom"
        for node in (root, *root.iter(*skipped)):
            for path in SCHEMAS[etree.QName(node).namespace.split("/xsd/")[1]]:
                validator = schema(shared / "qti-xsd" / path)
                validator.validate(node)
                found += [f"{name}, {path}: {error.message}" for error in validator.error_log]
    return found


@pytest.mark.parametrize("format_name", ["qti3", "qti21"])
@pytest.mark.parametrize("kind", ["pool", "form"])
def test_every_document_of_a_package_is_valid(request, shared, kind, format_name):
    assert faults(shared, exported(request.getfixturevalue(kind), format_name)) == []


@pytest.mark.parametrize("format_name", ["qti3", "qti21"])
def test_whatever_html_and_formulas_the_bank_takes_are_valid(shared, maths, format_name):
    texts = AWKWARD_HTML + [markup.inline_from_text(rf"\[{latex}\]") for latex in FORMULAS]
    specs = {
        f"html{number}": Spec(asking(SingleChoice((html, "no"), 0), html, pages=(html,)))
        for number, html in enumerate(texts)
    }
    export = exported(release_of(maths, specs), format_name)
    assert export.left_out == []
    assert not (found := faults(shared, export)), "\n".join(found)
