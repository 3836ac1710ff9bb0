// Builds elements and formats figures. Text only ever becomes a text node.

export const $ = id => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    // The content policy forbids a style attribute, but not its properties.
    if (name === 'style') Object.assign(node.style, value);
    else if (value) node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

export const el = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

// show replaces only the children that differ, so focus and selection outlive a refresh.
export function show(id, ...children) {
  const parent = $(id);
  children.forEach((child, i) => {
    const node = typeof child === 'string' ? document.createTextNode(child) : child;
    const old = parent.childNodes[i];
    if (!old) parent.append(node);
    else if (!old.isEqualNode(node)) old.replaceWith(node);
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

export function banner(id, text) {
  show(id, text ?? '');
  $(id).hidden = !text;
}

export const themeColour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

// A figure that has not been measured is null, and shows as a dash.
export const number = (value, digits = 0, unit = '') => value == null ? '–' :
  value.toLocaleString('en-GB', {minimumFractionDigits: digits, maximumFractionDigits: digits}) + unit;
export const millis = (value, digits = 1) => number(value, digits, ' ms');
export const percent = (share, digits = 0) => number(share == null ? null : 100 * share, digits, '%');
export const largestFirst = counts => Object.entries(counts ?? {}).sort((a, b) => b[1] - a[1]);

export async function get(path, query = {}) {
  // The origin leaves out any user and password, which fetch would refuse.
  const url = new URL(`api/${path}?${new URLSearchParams(query)}`, location.origin + location.pathname);
  const response = await fetch(url, {signal: AbortSignal.timeout(15000)});
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}
