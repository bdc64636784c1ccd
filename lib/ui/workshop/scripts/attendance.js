// A record of attendance, filled in on this device. The name is in no widget and no record, so no server gets it.
const NAME = "tree-rounds-name";

function remembered(name) {
  try {
    if (name !== undefined) sessionStorage.setItem(NAME, name);
    return sessionStorage.getItem(NAME) ?? "";
  } catch {
    return "";
  }
}

function fillIn(record, name, when, language) {
  record.querySelector(".tr-name").textContent = name;
  record.querySelector(".tr-day").textContent = new Date(when).toLocaleDateString(language, { dateStyle: "long" });
}

// It is shown too, because some apps' own browsers ignore a download.
function save(form, name) {
  const page = new DOMParser().parseFromString(form.dataset.document, "text/html");
  const shown = form.querySelector(".tr-attended");
  for (const record of [page, shown]) fillIn(record, name, Number(form.dataset.when), shown.lang);
  shown.hidden = false;
  shown.scrollIntoView({ block: "nearest" });
  const file = new Blob([`<!doctype html>${page.documentElement.outerHTML}`], { type: "text/html" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "attendance.html" }).click();
}

export function offerAttendance(screen) {
  for (const form of screen.querySelectorAll("form.tr-attendance")) {
    const box = form.querySelector("input");
    box.value = remembered();
    box.addEventListener("input", () => remembered(box.value));
    form.addEventListener("submit", event => {
      event.preventDefault();
      save(form, box.value);
    });
  }
}
