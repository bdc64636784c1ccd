// The one thing that a reader does in each scene. Each returns its element, and how to mark a frame as chosen.
import { button, make } from "./elements.js";

export function slider(scene, choose) {
  const value = make("span", { "aria-hidden": true });
  const input = make("input", { type: "range", max: scene.frames.length - 1, "aria-label": scene.control });
  input.addEventListener("input", () => choose(input.valueAsNumber));
  const mark = index => {
    input.value = index;
    input.setAttribute("aria-valuetext", scene.frames[index].choice);
    value.textContent = `${scene.control} ${scene.frames[index].choice}`;
  };
  return [make("div", { class: "slider" }, value, input), mark];
}

export function choices(scene, choose) {
  const offered = [...scene.frames.keys()].filter(index => scene.frames[index].choice);
  const buttons = offered.map(index => button(scene.frames[index].choice, () => choose(index)));
  // A scene that opens on a frame with no button asks for a guess, so all of its buttons beckon until one is pressed.
  const isGuess = offered[0] > 0;
  const mark = index => buttons.forEach((each, at) => {
    each.setAttribute("aria-pressed", offered[at] === index);
    each.classList.toggle("urged", isGuess ? index === 0 : at === index + 1);
  });
  const name = scene.control ? [make("span", {}, scene.control)] : [];
  const group = { class: "choices", role: "group", "aria-label": scene.control || scene.title };
  return [make("div", group, ...name, ...buttons), mark];
}

export function links(scene, address, query) {
  const items = scene.links.map(([words, page, tab]) => {
    const href = `${address}/${page}?tab=${tab}&guess=ask&${query}`;
    return make("li", {}, address ? make("a", { href }, words) : words);
  });
  return [make("ol", { class: "links" }, ...items), () => {}];
}
