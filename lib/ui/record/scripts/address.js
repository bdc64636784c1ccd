// The address bar and the history.

// Streamlit adds a step to the history whenever the server corrects the address. Here one action makes one step.
export function oneStepAnAction(written) {
  const push = history.pushState.bind(history);
  let acted = false, leaving = false, returned = false;
  function note({ target }) {
    // An answer is in the record, where Back cannot undo it, so it makes no step.
    acted = !target.closest?.('[class*="keeps_"]');
    leaving = (target.closest?.("a[href]")?.pathname ?? location.pathname) !== location.pathname;
    returned = false;
  }
  for (const type of ["pointerdown", "keydown", "click"]) addEventListener(type, note, true);
  addEventListener("popstate", () => {
    acted = leaving = false;
    returned = true;
    written();
  });
  history.pushState = (state, unused, url) => {
    const moves = new URL(url, location.href).pathname !== location.pathname;
    // The next page's query can arrive before its path, which then brings the query along.
    if (leaving && !moves) return;
    // After Back or Forward, a move is only a late answer for the page that was left.
    if (acted || (moves && !returned)) push(state, unused, url);
    else history.replaceState(state, unused, url);
    acted = leaving = false;
    written();
  };
}

// The key in a facilitator's link, taken out of the address. A host may show the app in a frame of its own.
export function takeKey() {
  let key = null;
  for (const frame of new Set([window, top])) {
    try {
      const address = new URL(frame.location.href);
      const found = new URLSearchParams(address.hash.slice(1)).get("host") ?? address.searchParams.get("host");
      if (found === null) continue;
      key = found.slice(0, 100) || "?";
      address.hash = "";
      address.searchParams.delete("host");
      frame.history.replaceState(frame.history.state, "", address);
    } catch {
      // The outer page is another site's.
    }
  }
  return key;
}
