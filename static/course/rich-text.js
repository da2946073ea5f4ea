const HTML = "http://www.w3.org/1999/xhtml";
const MATHML = "http://www.w3.org/1998/Math/MathML";

/**
 * A lesson's text as elements. The server has read the Markdown and LaTeX, so nothing is parsed here.
 * @param {Api.RichText} text
 * @returns {(Element | string)[]}
 */
export const richText = (text, namespace = HTML) =>
  text.map((node) => {
    if (typeof node === "string") return node;
    const own = node.tag === "math" ? MATHML : namespace;
    const element = document.createElementNS(own, node.tag);
    for (const [name, value] of Object.entries(node.attributes)) element.setAttribute(name, value);
    if (node.attributes.href?.startsWith("http")) element.setAttribute("target", "_blank");
    element.append(...richText(node.children, own));
    return element;
  });
