// The story as a Streamlit component. It sends nothing back, so no step waits for the server.
import { keepInAddress } from "./place.js";
import { play } from "./player.js";

const KEY = "tree-rounds-scene";

function remembered(name) {
  try {
    if (name) localStorage.setItem(KEY, name);
    return localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

function present(parent, playing, data) {
  if (playing?.dataset.telling !== data.telling) playing?.remove();
  const root = playing?.isConnected ? playing : play(parent, JSON.parse(data.story), { led: true });
  root.dataset.telling = data.telling;
  // A rerun for another reason must not undo what the teacher has tried on this slide.
  if (root.dataset.slide !== `${data.scene} ${data.frame}`) root.go(data.scene, data.frame);
  root.dataset.slide = `${data.scene} ${data.frame}`;
}

// A host that shows the app in a frame keeps its own address, and a reload starts from that. Streamlit tells it so.
function tellHost() {
  const message = { stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: location.search };
  if (window.parent !== window) window.parent.postMessage(message, "*");
}

export default function ({ data, parentElement }) {
  const playing = parentElement.querySelector(".story");
  if (data.led) return present(parentElement, playing, data);
  if (playing?.dataset.telling === data.telling) return;
  const first = playing?.dataset.name ?? data.scene ?? remembered(), step = playing?.dataset.step;
  playing?.remove();
  const opened = name => {
    remembered(name);
    keepInAddress(name);
    tellHost();
  };
  // Relative links hold under a base path, and inside a host's frame.
  play(parentElement, JSON.parse(data.story), { first, step, address: ".", opened }).dataset.telling = data.telling;
}
