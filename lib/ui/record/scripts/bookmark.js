// Where this browser left off. `ui/record/place.py` reads it, and `docs/stored.md` describes it.
const PLACE = "tree-rounds-place";

export function readPlace() {
  try {
    return JSON.parse(localStorage.getItem(PLACE)) ?? {};
  } catch {
    // Storage is blocked, or the entry is damaged and will be written over.
    return {};
  }
}

// `known` is what the server knows. The tab comes from the address, since a new tab does not rerun the whole page.
export function keepPlace(known) {
  const kept = readPlace(), { page = kept.page, lang = kept.lang, version } = known;
  if (kept.version > version) return;
  const address = Object.fromEntries(new URLSearchParams(location.search));
  const { tab, seed, cohort } = location.pathname.endsWith(`/${page}`) ? address : page === kept.page ? kept : {};
  try {
    localStorage.setItem(PLACE, JSON.stringify({ version, page, tab, seed, cohort, lang }));
  } catch {
    // Storage is blocked, so the place is not remembered.
  }
}
