// A screen that follows the room. Its HTML comes from a run of the page, or between runs as a signal; see live.py.
import { offerAttendance } from "./attendance.js";
import { fitSlide, projector } from "./projector.js";

// The record, not the server, says what is ticked, so a tap shows at once and with no connection.
function markAnswers(screen) {
  const record = window.treeRoundsTab?.record;
  for (const group of record ? screen.querySelectorAll("[data-question]") : []) {
    const entry = part => record.get(`${record.sitting()}-${part}-${group.dataset.question}`);
    const counted = entry("answer"), shown = counted ?? (group.matches('[class*="ticked"]') ? entry("chosen") : null);
    group.querySelectorAll("input").forEach((option, at) => (option.checked = at + 1 === shown));
    group.disabled = counted !== null;
  }
  const handIn = screen.querySelector('[class*="keeps_handed"]');
  if (handIn) handIn.disabled = Boolean(screen.querySelector("[data-question]:not(:has(:checked))"));
}

// For the record of attendance. A phone follows with no rerun, so the server cannot be the one to note this.
function noteTaught(screen) {
  const record = window.treeRoundsTab?.record, { room, taught } = screen.querySelector("[data-taught]")?.dataset ?? {};
  const entry = `taught-${room}`;
  if (taught && record && record.get(entry) !== taught) record.update(() => record.put(entry, taught));
}

function tick(screen) {
  const clock = screen.querySelector("[data-since]");
  if (!clock) return;
  const seconds = Math.max(0, Math.floor(Date.now() / 1000 + screen.clockAhead - clock.dataset.since));
  clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  clock.classList.toggle("tr-late", seconds > 60 * clock.dataset.due);
}

function paint(screen, { html, at }) {
  Object.assign(screen, { at, clockAhead: at - Date.now() / 1000 });
  if (html !== screen.html) {
    const title = () => screen.querySelector("h2")?.textContent, before = title();
    screen.innerHTML = screen.html = html;
    if (before && before !== title()) document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
    offerAttendance(screen);
    fitSlide(screen);
  }
  markAnswers(screen);
  noteTaught(screen);
  tick(screen);
}

function makeScreen(follows) {
  const screen = Object.assign(document.createElement("div"), { className: "tr-live", at: 0 });
  screen.addEventListener("change", () => markAnswers(screen));
  if (!follows) return screen;
  screen.ariaLive = "polite";
  let heard = "";
  screen.listen = () => {
    const said = document.querySelector(".tr-signal")?.textContent ?? heard;
    if (said === heard) return;
    const signal = JSON.parse((heard = said));
    if (signal.at < screen.at) return;
    if (signal.page === screen.page) paint(screen, signal);
    else screen.rerun();
  };
  const observer = new MutationObserver(screen.listen);
  observer.observe(document.body, { subtree: true, childList: true });
  const timer = setInterval(() => {
    tick(screen);
    if (screen.isConnected) return;
    observer.disconnect();
    clearInterval(timer);
  }, 1000);
  return screen;
}

export default function ({ data, parentElement, setStateValue }) {
  const screen = parentElement.querySelector(".tr-live") ?? parentElement.appendChild(makeScreen(data.follows));
  // By the bridge if it has started, so that the same run gets the record.
  const rerun = () => (window.treeRoundsTab ? window.treeRoundsTab.rerun() : setStateValue("stale", Date.now()));
  Object.assign(screen, { page: data.page, rerun });
  projector();
  if (data.at >= screen.at || data.page !== screen.paintedFor) paint(screen, data);
  screen.paintedFor = data.page;
}
