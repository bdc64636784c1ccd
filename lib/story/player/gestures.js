// Turning the page by swipe or arrow key, and dragging across the picture.
const SWIPE = 50;

export function onTurn(area, turn) {
  let from = null;
  area.addEventListener("pointerdown", event => {
    from = event.pointerType === "mouse" || event.target.closest("input, .draggable") ? null : event;
  });
  area.addEventListener("pointerup", event => {
    const across = from ? event.clientX - from.clientX : 0;
    if (Math.abs(across) > Math.max(SWIPE, Math.abs(event.clientY - from?.clientY))) turn(across < 0 ? 1 : -1);
    from = null;
  });
  document.addEventListener("keydown", function listen(event) {
    if (!area.isConnected) return document.removeEventListener("keydown", listen);
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key], modified = event.altKey || event.ctrlKey || event.metaKey;
    if (by && !modified && !event.composedPath()[0].matches?.("input, select, textarea")) turn(by);
  });
}

export function onDrag(picture, drag) {
  const report = event => {
    const { left, width } = picture.getBoundingClientRect();
    if (event.buttons && picture.matches(".draggable")) drag((event.clientX - left) / width);
  };
  picture.addEventListener("pointerdown", report);
  picture.addEventListener("pointermove", report);
}
