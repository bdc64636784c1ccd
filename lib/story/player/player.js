// Shows one frame of one scene. Every number, word and position comes ready-made in `story`.
import { choices, links, slider } from "./controls.js";
import { button, make, withBold } from "./elements.js";
import { onDrag, onTurn } from "./gestures.js";
import { crowd } from "./marks.js";

// It opens on the scene `first`, at frame `step` if that is given.
// A story that is `led` is turned from outside, by its `go`.
export function play(parent, story, { first, step, address, opened = () => {}, led = false }) {
  const title = make("h2"), says = make("p", { class: "says" }), score = make("p", { class: "score" });
  const canvas = make("canvas");
  const shapes = make("svg", { viewBox: `0 0 ${story.side} ${story.side}`, "aria-hidden": true });
  const picture = make("div", { class: "picture", role: "img" }, shapes, canvas), key = make("p", { class: "key" });
  const control = make("div", { class: "control" }), place = make("span", { class: "place" });
  const back = button(story.words.back, () => turn(-1)), next = button(story.words.next, () => turn(1));
  const root = make(
    "section", { class: led ? "story led" : "story", lang: story.language },
    make("div", { class: "words", "aria-live": "polite", "aria-atomic": true }, title, says),
    make("div", { class: "stage" }, picture),
    make("div", { class: "reading" }, key, score),
    control,
    make("nav", {}, back, make("small", {}, place, story.words.caveat), next),
  );
  score.setAttribute("aria-live", "polite");
  parent.append(root);
  const move = crowd(canvas, story.side, story.colours);
  let at = 0, shown = null, markControl = null;

  function show(index, opening = false) {
    const scene = story.scenes[at], frame = scene.frames[index], part = name => story.parts[frame[name]];
    if (frame === shown && !opening && root.dataset.step) return;
    // A slider's marks stay where they are, and a drag must not wait for them.
    const still = frame.places === shown?.places;
    shown = frame;
    says.replaceChildren(...withBold((opening && scene.invitation) || frame.says));
    score.textContent = frame.score;
    key.replaceChildren(...part("key").map(([symbol, colour, words]) => {
      return make("span", {}, make("i", { style: `color:${colour}`, "aria-hidden": true }, symbol), words);
    }));
    shapes.replaceChildren(...part("shapes").map(({ tag, words, ...rest }) => make(tag, rest, words ?? "")));
    picture.setAttribute("aria-label", [scene.alt, ...part("shapes").flatMap(shape => shape.words ?? [])].join(" "));
    markControl(index);
    root.dataset.step = opening ? "" : index;
    next.classList.toggle("urged", !opening && !control.querySelector(".urged"));
    move(part("places"), part("looks"), frame.size, frame.via.map(each => story.parts[each]), frame.fallsFrom, still);
  }

  function open(index) {
    const scene = story.scenes[(at = index)], focused = root.getRootNode().activeElement;
    const chooser = scene.invitation ? slider : choices;
    const [element, mark] = scene.links.length ? links(scene, address, story.query) : chooser(scene, show);
    markControl = mark;
    title.textContent = scene.title;
    place.textContent = `${at + 1}/${story.scenes.length}`;
    const hadFocus = control.contains(focused);
    control.replaceChildren(element);
    picture.classList.toggle("draggable", Boolean(scene.track));
    [back.disabled, next.disabled] = [at === 0, at === story.scenes.length - 1];
    if (hadFocus || focused?.disabled) (next.disabled ? back : next).focus();
    root.dataset.scene = at + 1;
    root.dataset.name = scene.name;
    root.classList.toggle("closing", scene.links.length > 0);
    show(scene.start, true);
    opened(scene.name);
  }

  function turn(by) {
    if (story.scenes[at + by]) open(at + by);
  }

  root.go = (scene, frame) => {
    if (scene - 1 !== at || frame === null) open(scene - 1);
    // A column with few values has fewer cuts than a plan may ask for.
    if (frame !== null) show(Math.min(frame, story.scenes[at].frames.length - 1));
  };
  if (!led) onTurn(root, turn);
  onDrag(picture, share => {
    const { track: [from, to], frames } = story.scenes[at];
    show(Math.round(Math.min(1, Math.max(0, (share * story.side - from) / (to - from))) * (frames.length - 1)));
  });
  open(Math.max(0, story.scenes.findIndex(scene => scene.name === (story.numbered[first - 1] ?? first))));
  if (step) root.go(at + 1, Number(step));
  return root;
}
