// The patients, on a canvas. Each moves from where it is to where the next frame wants it.
// Milliseconds.
const MOVE = 650, HOP = 190, STAGGER = 350;
// How far a patient slides while fading in or out.
const DRIFT = 60;
const ease = t => (t < 0.5 ? 2 * t * t : 1 - (2 - 2 * t) ** 2 / 2);

function outline(pen, { x, y, look }, size) {
  const kind = look.toLowerCase(), r = size / 2;
  if (kind === "i") {
    pen.moveTo(x, y - r * 1.05);
    pen.lineTo(x + r * 1.05, y + r * 0.85);
    pen.lineTo(x - r * 1.05, y + r * 0.85);
    pen.closePath();
  } else if (kind === "w") {
    pen.moveTo(x + r * 0.85, y);
    pen.arc(x, y, r * 0.85, 0, 2 * Math.PI);
  } else if (kind === "s") {
    pen.moveTo(x, y - r);
    [[r, 0], [0, r], [-r, 0]].forEach(([right, down]) => pen.lineTo(x + right, y + down));
    pen.closePath();
  } else {
    pen.rect(x - r * 0.6, y - r * 0.6, r * 1.2, r * 1.2);
  }
}

function spots(flat) {
  const found = new Map();
  for (let at = 0; at < flat.length; at += 3) found.set(flat[at], [flat[at + 1], flat[at + 2]]);
  return found;
}

export function crowd(canvas, side, colours) {
  const marks = new Map(), pen = canvas.getContext("2d");
  let size = 0, fromSize = 0, toSize = 0, started = 0, pending = 0, faded = 1;

  function paint() {
    pen.setTransform(canvas.width / side, 0, 0, canvas.width / side, 0, 0);
    pen.clearRect(0, 0, side, side);
    pen.lineWidth = size / 6;
    // One path for each look and state, which is what keeps a slow phone smooth.
    const groups = {};
    marks.forEach(mark => (groups[mark.look + mark.state] ??= []).push(mark));
    for (const members of Object.values(groups)) {
      const { look, state } = members[0], hollow = look !== look.toLowerCase();
      pen.globalAlpha = { stays: 1, comes: faded, goes: 1 - faded }[state];
      pen.fillStyle = pen.strokeStyle = colours[look.toLowerCase()];
      pen.beginPath();
      members.forEach(mark => outline(pen, mark, hollow ? size * 0.88 : size));
      if (hollow) pen.stroke(); else pen.fill();
    }
  }

  function step(now) {
    const elapsed = now - started;
    let moving = elapsed < MOVE;
    faded = Math.min(1, Math.max(0, elapsed / MOVE));
    size = fromSize + (toSize - fromSize) * ease(faded);
    for (const [id, mark] of marks) {
      const legs = mark.route.length - 1, duration = legs > 1 ? MOVE + HOP * legs : MOVE;
      const done = Math.min(1, Math.max(0, (elapsed - mark.wait) / duration));
      const along = legs * (legs > 1 ? done : ease(done)), leg = Math.min(legs - 1, Math.floor(along));
      const [from, to] = mark.route.slice(leg, leg + 2);
      [mark.x, mark.y] = from.map((start, axis) => start + (to[axis] - start) * (along - leg));
      moving ||= done < 1;
      if (mark.state === "goes" && faded === 1) marks.delete(id);
    }
    paint();
    canvas.dataset.moving = moving;
    pending = moving ? requestAnimationFrame(step) : 0;
  }

  function show(places, looks, newSize, via, fallsFrom, still) {
    const ends = spots(places), stops = via.map(spots);
    for (const [id, mark] of marks) {
      const route = [[mark.x, mark.y], [mark.x, mark.y + DRIFT]];
      if (!ends.has(id)) Object.assign(mark, { state: "goes", wait: 0, route });
    }
    [...ends].forEach(([id, end], index) => {
      const known = marks.get(id), between = stops.filter(stop => stop.has(id)).map(stop => stop.get(id));
      const from = known ? [known.x, known.y] : between[0] ?? [end[0], Math.min(fallsFrom ?? side, end[1] - DRIFT)];
      // A crowd that falls a long way goes one by one.
      const wait = (index / ends.size) * (between.length > 5 || (!known && fallsFrom) ? 4 * STAGGER : STAGGER);
      marks.set(id, { look: looks[index], state: known ? "stays" : "comes", route: [from, ...between, end], wait });
    });
    const atOnce = still || !size || matchMedia("(prefers-reduced-motion: reduce)").matches;
    [fromSize, toSize, started] = [size, newSize, atOnce ? -Infinity : performance.now()];
    cancelAnimationFrame(pending);
    step(performance.now());
  }

  new ResizeObserver(() => {
    canvas.width = canvas.height = Math.round(canvas.clientWidth * Math.min(devicePixelRatio, 2));
    paint();
  }).observe(canvas);
  return show;
}
