// What every page needs from the browser: its record kept in step with the server's, and charts that follow a drag.
import { holdActions } from "./actions.js";
import { oneStepAnAction, takeKey } from "./address.js";
import { keepPlace, readPlace } from "./bookmark.js";
import { beingTyped, capture } from "./capture.js";
import { openRecord } from "./record.js";

const PHONE = 768;
// In milliseconds: before saying that a tap has not arrived, between tries at the room, and after another tab's keys.
const PATIENCE = 3000, RETRY = 5000, PAUSE = 400;

function watch(attribute, react) {
  new MutationObserver(changes => changes.forEach(change => react(change.target)))
    .observe(document.body, { subtree: true, attributeFilter: [attribute] });
}

function makeNotice() {
  const notice = Object.assign(document.createElement("div"), { className: "tr-unsent", role: "status" });
  document.body.append(notice);
  return (words, reload) => {
    const button = Object.assign(document.createElement("button"), { textContent: reload });
    button.addEventListener("click", () => location.reload());
    notice.replaceChildren(...(words ? [words] : []), ...(reload ? [button] : []));
  };
}

function start() {
  const tab = { told: {} }, timers = {}, say = makeNotice();
  const after = (name, delay, action) => {
    clearTimeout(timers[name]);
    timers[name] = setTimeout(action, delay);
  };
  const record = (tab.record = openRecord(() => after("other tab", PAUSE, () => document.hidden || tell())));
  const isUnheard = () => tab.told.stamp !== undefined && tab.data.heard !== tab.told.stamp;
  // The server drops a malformed entry, so the same record is never sent to one session twice.
  const hasNews = () => (record.earlier || !record.saving || record.isAheadOf(tab.entries))
    && (record.dump() !== tab.told.record || tab.toldSession !== tab.data.session);

  function tell(regardless = false) {
    record.update();
    const leftBox = tab.told.typing && tab.told.typing !== beingTyped();
    if (!regardless && !leftBox && !hasNews()) return;
    const { earlier, saving } = record, stamp = Math.max(Date.now(), (tab.told.stamp ?? 0) + 1);
    tab.told = { stamp, record: record.dump(), earlier, saving, typing: beingTyped(), offered: tab.offered };
    tab.toldSession = tab.data.session;
    tab.send("told", tab.told);
    tab.waitingSince ??= Date.now();
    after("notice", tab.waitingSince + PATIENCE - Date.now(), showNotice);
  }

  function showNotice() {
    const { words, unsent } = tab.data;
    const isLate = isUnheard() && Date.now() >= tab.waitingSince + PATIENCE - 50;
    if (isLate && actions.isWaiting()) {
      say(words.unsaved);
    } else if (isLate && record.isAheadOf(tab.entries)) {
      say(record.saving ? words.waiting : words.unsaved, record.saving && words.reload);
    } else {
      say(unsent ? words.room : "");
    }
  }

  function offerKey() {
    const key = takeKey();
    if (key) record.update(() => record.put("offered", (tab.offered = key)));
  }

  const app = () => document.querySelector('[data-testid="stApp"]').dataset;
  const actions = holdActions({
    knowsAll: () => {
      // Another tab may have stored something while this one slept.
      record.update();
      return !isUnheard() && !hasNews();
    },
    tell: () => tell(true),
    isRunning: () => app().testScriptState !== "notRunning",
  });

  tab.rerun = () => tell(true);
  tab.hear = (data, send) => {
    Object.assign(tab, { data, send, entries: JSON.parse(data.record).entries });
    record.update(() => record.take(tab.entries), data.heard === tab.told.stamp ? tab.told.earlier : "");
    if (!isUnheard()) tab.waitingSince = undefined;
    offerKey();
    if (!beingTyped() || tab.toldSession !== data.session) tell(data.wanted && !isUnheard());
    if (data.unsent) after("retry", RETRY, () => tab.data.unsent && tell(true));
    showNotice();
    actions.release();
  };

  capture(record, tell);
  oneStepAnAction(() => keepPlace(tab.data.place));
  addEventListener("hashchange", () => {
    offerKey();
    tell();
  });
  document.addEventListener("visibilitychange", () => document.hidden || tell());
  for (const attribute of ["data-test-script-state", "data-stale"]) watch(attribute, actions.release);
  // After a long drop the server has forgotten this visitor. Rerun now, or their next tap would be spent on that.
  watch("data-test-connection-state", () => app().testConnectionState === "CONNECTED" && tell(true));
  watch("aria-valuetext", slider => slider.dispatchEvent(new Event("follow")));
  // On a phone the menu covers the page, and Streamlit leaves it open after a choice.
  document.addEventListener("click", event => {
    if (innerWidth < PHONE && event.target.closest('[data-testid="stSidebarNavLink"]')) {
      document.querySelector('[data-collapsed="false"] [data-testid="stSidebarCollapseButton"] button')?.click();
    }
  }, true);
  return tab;
}

// The server is told once, and only of something that it lacks, since telling it costs a rerun.
function tellPlace(tab, data, setStateValue) {
  const kept = readPlace();
  if (tab.placeTold !== data.session && ["page", "lang"].some(name => kept[name] && !data.place[name])) {
    tab.placeTold = data.session;
    setStateValue("place", JSON.stringify(kept));
  }
}

export default function ({ data, setStateValue }) {
  const tab = (window.treeRoundsTab ??= start());
  document.documentElement.lang = data.language;
  tab.hear(data, setStateValue);
  tellPlace(tab, data, setStateValue);
  keepPlace(data.place);
}
