// Building elements. Strings only ever become text nodes; the page's CSP forbids parsing them as markup.

export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];

/** `name` is a tag and its classes, as in "span.note". */
export function element(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children);
  return node;
}

export function withAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

export function shape(tag, attributes, text = "") {
  const node = withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  node.textContent = text;
  return node;
}

export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

export function setShare(node, share) {
  node.style.width = `${100 * clamp(share, 0, 1)}%`;
  return node;
}

export const meter = (share) => element("span.meter", setShare(element("i"), share));
