"""Equations as linear text, from Office's OMML and from MathML."""

import re

from roundtable.documents.readers.richtext.line import Script, scripted
from roundtable.documents.readers.richtext.package import Node, value

_ONE_TERM = re.compile(r"[\d.,]+%?|[^\W\d]+|\([^()]*\)")


def omml(node: Node | None) -> str:
    if node is None or node.tag.endswith("Pr") or node.tag in ("del", "moveFrom"):
        return ""
    if node.tag == "t":
        return str(node.text or "")
    if node.tag in ("d", "m", "mr", "eqArr", "oMathPara"):
        terms = [omml(child) for child in node if not child.tag.endswith("Pr")]
        if node.tag == "d":
            between = _setting(node, "sepChr", "|")
            return _setting(node, "begChr", "(") + between.join(terms) + _setting(node, "endChr", ")")
        return (", " if node.tag == "mr" else "; ").join(terms)
    terms_of = [(child.tag, omml(child)) for child in node]
    named = dict(terms_of)
    base, low, high = (named.get(name, "") for name in ("e", "sub", "sup"))
    forms = {
        "f": lambda: _fraction(named.get("num", ""), named.get("den", "")),
        "sSup": lambda: _with_scripts(_grouped(base), "", high),
        "sSub": lambda: _with_scripts(base, low, ""),
        "sSubSup": lambda: _with_scripts(base, low, high),
        "sPre": lambda: _with_scripts("", low, high) + base,
        "rad": lambda: _root(base, named.get("deg", "")),
        "nary": lambda: f"{_with_scripts(_setting(node, 'chr', '∫'), low, high)} {base}",
        "limLow": lambda: _with_scripts(base, named.get("lim", ""), ""),
        "limUpp": lambda: _with_scripts(base, "", named.get("lim", "")),
        "func": lambda: named.get("fName", "") + (base if base.startswith("(") else f"({base})"),
        "acc": lambda: base + _setting(node, "chr", "\u0302"),
        "bar": lambda: f"{_grouped(base)}\u0305",
    }
    return forms[node.tag]() if node.tag in forms else "".join(text for _, text in terms_of)


def mathml(node: Node) -> str:
    tag = node.tag.rpartition(":")[2]
    if tag.startswith("annotation") or tag == "mphantom":
        return ""
    if not len(node):
        return re.sub("[\u2061-\u2064]", "", (node.text or "").strip())
    terms = [mathml(child) for child in node]
    first, second, third = [*terms, "", ""][:3]
    forms = {
        "mfrac": lambda: _fraction(first, second),
        "msup": lambda: _with_scripts(_grouped(first), "", second),
        "mover": lambda: _with_scripts(first, "", second),
        **dict.fromkeys(("msub", "munder"), lambda: _with_scripts(first, second, "")),
        **dict.fromkeys(("msubsup", "munderover"), lambda: _with_scripts(first, second, third)),
        "msqrt": lambda: _root("".join(terms), ""),
        "mroot": lambda: _root(first, second),
        "mfenced": lambda: f"{node.get('open', '(')}{', '.join(terms)}{node.get('close', ')')}",
        "mtable": lambda: "; ".join(terms),
        "mtr": lambda: ", ".join(terms),
    }
    return forms[tag]() if tag in forms else "".join(terms)


def _setting(node: Node, name: str, default: str) -> str:
    given = value(node, f"{node.tag}Pr/{name}")
    return default if given is None else given


def _grouped(text: str) -> str:
    return text if len(text) < 2 or _ONE_TERM.fullmatch(text) else f"({text})"


def _fraction(above: str, below: str) -> str:
    """In brackets, or `1 1/2` and `a/b c` would read as other sums."""
    return f"({_grouped(above)}/{_grouped(below)})"


def _root(base: str, degree: str) -> str:
    return f"{scripted(degree, 'super')}√({base})"


def _with_scripts(base: str, low: str, high: str) -> str:
    scripts: tuple[tuple[str, Script], ...] = ((low, "sub"), (high, "super"))
    return base + "".join(scripted(*each) for each in scripts)
