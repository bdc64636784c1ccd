// The story as a file of its own.
import { keepInAddress, sceneInAddress } from "./place.js";
import { play } from "./player.js";

const main = document.getElementById("story"), scenes = JSON.parse(document.getElementById("scenes").textContent);
main.querySelector(".still").remove();
play(main, scenes, { first: sceneInAddress(), address: main.dataset.address, opened: keepInAddress });
