// Making elements. Words only ever go in as text.
export function make(tag, attributes = {}, ...children) {
  const drawn = ["svg", "text", "polyline", "rect", "circle", "path"].includes(tag);
  const element = drawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  element.append(...children);
  return element;
}

export function withBold(words) {
  return words.split("**").map((part, index) => (index % 2 ? make("b", {}, part) : part));
}

export function button(words, act) {
  const element = make("button", { type: "button" }, words);
  element.addEventListener("click", act);
  return element;
}
