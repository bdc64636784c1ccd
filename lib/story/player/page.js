// The story as a Streamlit component. It sends nothing back, so no step waits for the server.
import { keepInAddress } from "./place.js";
import { play } from "./player.js";

const KEY = "tree-rounds-scene";

function remembered(number) {
  try {
    if (number) localStorage.setItem(KEY, number);
    return localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

export default function ({ data, parentElement }) {
  const playing = parentElement.querySelector(".story");
  if (playing?.lang === data.language) return;
  const first = playing?.dataset.scene ?? data.scene ?? remembered();
  playing?.remove();
  const opened = number => {
    remembered(number);
    keepInAddress(number);
  };
  // Relative links hold under a base path, and inside a host's frame.
  play(parentElement, JSON.parse(data.story), { first, address: ".", opened });
}
