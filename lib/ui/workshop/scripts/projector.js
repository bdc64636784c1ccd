// The projector's slide is laid out at one size and zoomed to the window, and a clicker's keys press its buttons.
const SLIDE = { width: 853, height: 480 }, SMALLEST = 12;
const CLICKER = { PageDown: "next", PageUp: "back" };
const KEYBOARD = { ArrowRight: "next", ArrowDown: "next", " ": "next", ArrowLeft: "back", ArrowUp: "back" };

// A teacher's own question can be long, so its type shrinks until it fits.
export function fitSlide(screen) {
  const body = screen.querySelector(".tr-slide-body");
  for (let size = parseFloat(body && getComputedStyle(body).fontSize); size > SMALLEST; size--) {
    if (body.scrollHeight <= body.clientHeight) return;
    body.style.fontSize = `${size - 1}px`;
  }
}

function press(event) {
  if (!document.querySelector(".st-key-projector") || event.altKey || event.ctrlKey || event.metaKey) return;
  const target = event.composedPath()[0];
  const isOwn = target.matches?.(event.key === " " ? "button, input" : "input, [role=option], [role=listbox]");
  const move = CLICKER[event.key] ?? (isOwn ? null : KEYBOARD[event.key]);
  if (!move) return;
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat) document.querySelector(`.st-key-${move} button`).click();
}

export function projector() {
  if (window.treeRoundsProjector) return;
  window.treeRoundsProjector = true;
  const zoom = () => {
    const scale = Math.min(innerWidth / SLIDE.width, innerHeight / SLIDE.height);
    document.documentElement.style.setProperty("--zoom", scale);
  };
  zoom();
  addEventListener("resize", zoom);
  addEventListener("keydown", press, true);
  // A control that kept the focus after a click would keep the arrow keys too.
  addEventListener("pointerup", event => {
    if (event.target.closest?.(".st-key-projector")) setTimeout(() => document.activeElement.blur(), 100);
  }, true);
}
