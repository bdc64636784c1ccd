// One rule for every button: it acts on what the person saw. So it waits until the server knows all that is on screen.
const DOWNLOAD = '[data-testid="stDownloadButton"]', FORM = '[data-testid="stForm"]';
const ACTION = `:is([data-testid="stButton"], [data-testid="stFormSubmitButton"], ${DOWNLOAD}) button`;
const FIELD = "textarea, input:not([type=radio], [type=checkbox], [type=file], [role=combobox])";
// Two taps this close, in milliseconds and pixels, are one double tap.
const DOUBLE_TAP = { time: 500, distance: 40 };
// Where a host turns `runner.fastReruns` on, a message right behind a press can make Streamlit drop the press.
const BETWEEN_TAPS = 500;

// A button with `keeps_` in its key stores its own tap in the record, and so carries the record with it.
const actionAt = target => (target.closest?.('[class*="keeps_"]') ? null : target.closest?.(ACTION));
// A redraw can replace the element. Buttons with the same words have keys.
const keyOf = button => button.closest('[data-testid="stElementContainer"]').className.match(/st-key-\S+/);
const nameOf = button => `${keyOf(button)} ${button.textContent}`;
const isBeingRedrawn = button => Boolean(button.closest('[data-stale="true"]'));

function swallow(event) {
  event.stopImmediatePropagation();
  event.preventDefault();
}

// The first tap can put something else under the finger, such as "Unlock" in the place of "Lock in".
// A button whose key starts with `once_` must not be pressed twice either.
function ignoreStraySecondTaps() {
  let first = null;
  addEventListener("click", event => {
    if (!event.detail) return;
    const button = event.target.closest?.(ACTION), name = button && nameOf(button);
    const isSecond = first && event.timeStamp - first.event.timeStamp < DOUBLE_TAP.time
      && Math.hypot(event.clientX - first.event.clientX, event.clientY - first.event.clientY) < DOUBLE_TAP.distance;
    if (isSecond && (name !== first.name || name.startsWith("st-key-once_"))) swallow(event);
    else first = button && { event, name };
  }, true);
}

// `server.knowsAll()` says whether it has acknowledged the whole record, and `server.tell()` sends it every control.
export function holdActions(server) {
  // Taps are carried out in the order that they were made.
  const waiting = [];
  let edited = false, asked = false, released = null;
  ignoreStraySecondTaps();
  // A form's boxes go with its button, and a phone's own forms are no business of the server's.
  addEventListener("input", ({ target }) => {
    edited ||= target.matches(FIELD) && !target.closest(`form, ${FORM}`);
  }, true);
  // Leaving a box would move the page, and the button with it, between the press and the release.
  addEventListener("mousedown", event => {
    if (actionAt(event.target) && document.activeElement.matches(FIELD)) event.preventDefault();
  }, true);
  addEventListener("keydown", event => {
    const submit = event.target.matches("input") && event.target.closest(FORM)?.querySelector(ACTION);
    if (event.key !== "Enter" || event.isComposing || !submit || server.knowsAll()) return;
    swallow(event);
    submit.click();
  }, true);

  // The server's answer to this is the sign that it knows all that was on screen.
  function ask() {
    asked = false;
    // A box reports its value when it is left, and Streamlit sends that after this event.
    if (document.activeElement.matches(FIELD)) document.activeElement.blur();
    setTimeout(() => {
      [edited, asked] = [false, true];
      server.tell();
    });
  }

  addEventListener("click", event => {
    const button = actionAt(event.target);
    if (!button) return;
    // A download's file is that of the run which drew its button. Other buttons may interrupt a run.
    const isOutOfDate = button.closest(DOWNLOAD) && isBeingRedrawn(button);
    if (button === released || (!waiting.length && !edited && !isOutOfDate && server.knowsAll())) {
      if (button.closest('[class*="st-key-then_to_top"]')) button.closest('[role="tabpanel"]').scrollIntoView();
      return;
    }
    swallow(event);
    // Tapping a waiting button again is impatience.
    if (!waiting.some(each => each.name === nameOf(button))) {
      waiting.push({ button, name: nameOf(button), path: location.pathname });
      button.setAttribute("aria-busy", "true");
    }
    ask();
  }, true);

  function release() {
    if (!waiting.length || !asked || !server.knowsAll()) return;
    const [{ name, path }] = waiting;
    const shown = [...document.querySelectorAll(ACTION)].filter(each => each.getClientRects().length);
    const button = path === location.pathname && shown.find(each => nameOf(each) === name);
    if (button ? isBeingRedrawn(button) : server.isRunning()) return;
    waiting.shift().button.removeAttribute("aria-busy");
    released = button;
    if (button) button.click();
    released = null;
    asked = false;
    if (waiting.length) setTimeout(ask, BETWEEN_TAPS);
  }
  return { release, isWaiting: () => waiting.length > 0 };
}
