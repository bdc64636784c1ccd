// The learner's record in this browser. `course/record.py` merges by the same rules, and gives the entries meaning.
const RECORD = "tree-rounds", VERSION = 2;

export function openRecord(changedElsewhere) {
  const entries = new Map();
  // `earlier` is a record of version 1. It stays in storage until the server has sent back its entries.
  const record = { earlier: "", saving: true };

  function merge(theirs, winsTies) {
    for (const [name, entry] of Object.entries(theirs ?? {})) {
      if (!Array.isArray(entry) || !Number.isSafeInteger(entry[1])) continue;
      const lead = entries.has(name) ? (entry[1] - entries.get(name)[1]) * (name.includes("-answer-") ? -1 : 1) : 1;
      if (lead > 0 || (lead === 0 && winsTies)) entries.set(name, entry);
    }
    for (const name of entries.keys()) {
      if (name.includes("-") && entries.get(name.split("-")[0])?.[0] === null) entries.delete(name);
    }
  }

  function read() {
    const stored = localStorage.getItem(RECORD);
    try {
      return [stored, JSON.parse(stored) ?? {}];
    } catch {
      // A damaged record is written over.
      return [stored, {}];
    }
  }

  // Reads first, so that what another tab stored is never written over.
  record.update = (change = () => {}, migrated = "") => {
    let stored = null, kept = {};
    try {
      [stored, kept] = read();
    } catch {
      // Storage is blocked. The record lasts as long as this tab, and the write below says so.
    }
    if (kept.version === VERSION) merge(kept.entries, true);
    record.earlier = kept.version === 1 && stored !== migrated ? stored : "";
    change();
    try {
      record.saving = !(kept.version > VERSION);
      if (record.saving && !record.earlier && stored !== record.dump()) localStorage.setItem(RECORD, record.dump());
    } catch {
      record.saving = false;
    }
  };
  record.get = name => entries.get(name)?.[0] ?? null;
  // Within `update`. Later than what it replaces, even if this clock is behind the server's.
  record.put = (name, value) => entries.set(name, [value, Math.max(Date.now(), (entries.get(name)?.[1] ?? 0) + 1)]);
  // Not before the server has seen an earlier record, or its new random id would displace the one in there.
  record.take = theirs => record.earlier || merge(theirs, false);
  record.sitting = () => record.get("sitting") ?? "s0";
  record.isAheadOf = theirs => [...entries].some(([name, entry]) => `${entry}` !== `${theirs[name]}`);
  record.dump = () => {
    const names = [...entries.keys()].sort();
    return JSON.stringify({ version: VERSION, entries: Object.fromEntries(names.map(at => [at, entries.get(at)])) });
  };
  addEventListener("storage", event => event.key === RECORD && changedElsewhere());
  return record;
}
