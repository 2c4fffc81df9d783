"use strict";
// Builds elements. Strings only ever become text nodes, so nothing from an article can be markup.
function el(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = Object.assign(document.createElement(name), properties);
  element.classList.add(...classes);
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const percent = (share) => `${Math.round(100 * share)}%`;
const plural = (count, word) => `${count.toLocaleString("en")} ${word}${count === 1 ? "" : "s"}`;
const VERBS = { POS: "supports", NEG: "opposes" };

function bar(share, kind) {
  const filled = el(`span.${kind}`);
  filled.style.width = `${100 * share}%`;
  return el("span.bar", {}, filled);
}
