"""Markdown with LaTeX between dollar signs, as a tree of HTML and MathML elements.

The page builds the elements one by one and parses no markup, so whatever a file holds stays text.
"""

import html
import re
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .disable(["image", "heading", "lheading"])
    .use(dollarmath_plugin, allow_labels=False, allow_space=False)
)
_NOT_LAYOUT = {"href", "style", "class", "id", "xmlns"}  # attributes that LaTeX commands can set
_ADDRESS = re.compile(r"https?://|#")


@dataclass(frozen=True)
class Node:
    tag: str
    attributes: dict[str, str]
    children: "list[Node | str]"


def typeset(source: str, inline: bool = False) -> list[Node | str]:
    """Raises ValueError, naming the formula, if one cannot be set."""
    tokens = _MARKDOWN.parseInline(source) if inline else _MARKDOWN.parse(source)
    return _nodes(SyntaxTreeNode(tokens))


def _nodes(node: SyntaxTreeNode) -> list[Node | str]:
    if node.type in ("math_inline", "math_block"):
        return [_formula(node.content.strip(), "block" if node.block else "inline")]
    if node.type in ("text", "softbreak"):
        return [node.content or " "]
    if node.type in ("code_inline", "code_block", "fence"):
        return [Node("pre" if node.block else "code", {}, [node.content])]
    children = [part for child in node.children for part in _nodes(child)]
    if node.type in ("root", "inline") or node.hidden:
        return children
    if node.type == "link":
        address = str(node.attrs["href"])
        return [Node("a", {"href": address}, children)] if _ADDRESS.match(address) else children
    return [Node(node.tag, {}, children)]


def _formula(latex: str, display: str) -> Node:
    try:
        if len(re.findall(r"(?<!\\)\{", latex)) != len(re.findall(r"(?<!\\)\}", latex)):
            raise ValueError("its braces do not match")
        return _mathml(convert_to_element(latex, display=display))
    except Exception as error:  # The converter's errors have no common base, and often no message.
        raise ValueError(f"the formula “{latex}” cannot be set: {str(error) or type(error).__name__}") from error


def _mathml(element: Element) -> Node:
    """The converter writes characters as entities, and passes on a command that it does not know."""
    if re.fullmatch(r"\\[a-zA-Z]+", element.text or ""):
        raise ValueError(f"{element.text} is not a known command")
    attributes = {name: value for name, value in element.attrib.items() if name not in _NOT_LAYOUT}
    text = [html.unescape(element.text)] if element.text else []
    return Node(element.tag, attributes, [*text, *map(_mathml, element)])
