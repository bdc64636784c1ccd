// Taps and keystrokes go into the record first. A control says where with a class: keeps_<kind>_<name>.
const KEEPS = /keeps_(counted|ticked|handed|entry)_([\w-]+)/;
const BOX = "textarea, input:not([type=radio])", OPTION = "input[type=radio]";

function keeper(element) {
  const frame = element?.closest?.('[class*="keeps_"]'), found = frame?.className.match(KEEPS);
  return found ? { frame, kind: found[1], name: found[2] } : null;
}

function shownIn(frame) {
  const options = [...frame.querySelectorAll(OPTION)];
  return options.length ? options.findIndex(option => option.checked) + 1 : frame.querySelector(BOX)?.value;
}

function tappedIn(frame, target) {
  return [...frame.querySelectorAll(OPTION)].indexOf(target.closest("label")?.querySelector(`${OPTION}:enabled`)) + 1;
}

function keep(record, { kind, name }, value) {
  record.update(() => {
    // The sitting is looked up now, since another tab may have started a new one.
    const entry = part => `${record.sitting()}-${part}-${name}`;
    if (kind === "entry") record.put(name, value);
    else record.put(entry(kind === "handed" ? "handed" : "chosen"), value);
    if (kind === "counted" && record.get(entry("answer")) === null) record.put(entry("answer"), value);
  });
}

// After this event, or as the page closes or is hidden if that comes first.
function soon(action) {
  const done = new AbortController();
  const once = () => {
    if (done.signal.aborted) return;
    done.abort();
    action();
  };
  setTimeout(once);
  for (const type of ["pagehide", "visibilitychange"]) addEventListener(type, once, { signal: done.signal });
}

// The entry whose box has keystrokes that it has not yet reported. The server must not write over that box.
let typedIn = "";

export function beingTyped() {
  return keeper(document.activeElement)?.name === typedIn ? typedIn : "";
}

export function capture(record, tell) {
  function notice(event) {
    const control = keeper(event.target);
    if (control?.kind === "handed") {
      if (event.type !== "click" || !event.target.closest("button:enabled")) return;
      keep(record, control, 1);
      tell();
      // The score takes the form's place, at the top.
      document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
    } else if (control && event.type === "input" && event.target.matches(BOX)) {
      typedIn = control.name;
      keep(record, control, event.target.value);
    } else if (control && (event.type === "focusout" || event.key === "Enter") && event.target.matches(BOX)) {
      typedIn = "";
      tell();
    } else if (control && event.type === "click" && tappedIn(control.frame, event.target)) {
      // At once, since a redraw can untick the option before any timer runs.
      keep(record, control, tappedIn(control.frame, event.target));
      soon(tell);
    } else if (control && event.type !== "input") {
      // Streamlit's widgets can change with no such event. This timer runs before the one that sends their state.
      const before = shownIn(control.frame);
      soon(() => {
        const now = shownIn(control.frame);
        // A redraw can untick every option. An empty box, though, was emptied with its ×.
        if (!control.frame.isConnected || now === undefined || now === 0 || now === before) return;
        keep(record, control, now);
        if (typeof now === "number" || event.type !== "keydown") tell();
      });
    }
  }
  for (const type of ["input", "click", "pointerup", "keydown", "focusout"]) addEventListener(type, notice, true);
}
