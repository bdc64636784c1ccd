// What a page needs from the browser: a memory for progress, and charts that follow a slider while it is dragged.
const KEY = "tree-rounds", PLACE = "tree-rounds-place";
const PHONE = 768;

function watch(attribute, react) {
  new MutationObserver(changes => changes.forEach(change => react(change.target)))
    .observe(document.body, { subtree: true, attributeFilter: [attribute] });
}

function start() {
  const tab = {};
  watch("aria-valuetext", slider => slider.dispatchEvent(new Event("follow")));
  // After a long drop the server has forgotten this visitor. Rerun now, or their next tap would be spent on that.
  watch("data-test-connection-state", app => app.dataset.testConnectionState === "CONNECTED" && tab.rerun());
  // On a phone the menu covers the page, and Streamlit leaves it open after a choice.
  document.addEventListener("click", event => {
    if (innerWidth < PHONE && event.target.closest('[data-testid="stSidebarNavLink"]')) {
      document.querySelector('[data-collapsed="false"] [data-testid="stSidebarCollapseButton"] button')?.click();
    }
  }, true);
  return tab;
}

function keepPlace(tab, data, setStateValue) {
  let kept = {};
  try {
    kept = JSON.parse(localStorage.getItem(PLACE)) ?? {};
  } catch {
    // A damaged entry is written over.
  }
  if (kept.version > data.place.version) return;
  // The server is told once, and only of something that it lacks, since telling it costs a rerun.
  if (tab.told !== data.session && ["page", "lang"].some(name => kept[name] && !data.place[name])) {
    tab.told = data.session;
    setStateValue("place", JSON.stringify(kept));
  }
  localStorage.setItem(PLACE, JSON.stringify({ page: kept.page, lang: kept.lang, ...data.place }));
}

export default function ({ data, setStateValue }) {
  const tab = (window.treeRounds ??= start());
  tab.rerun = () => setStateValue("connected", Date.now());
  document.documentElement.lang = data.language;
  try {
    keepPlace(tab, data, setStateValue);
    const stored = localStorage.getItem(KEY);
    // Write only over a record that this session has seen: a reload or another tab may have left more in it.
    if (stored === null || stored === data.merged || (tab.session === data.session && stored === tab.written)) {
      localStorage.setItem(KEY, data.record);
      Object.assign(tab, { session: data.session, written: data.record });
    } else {
      setStateValue("stored", stored);
    }
  } catch {
    // Storage is blocked, so progress lasts as long as the connection.
  }
}
