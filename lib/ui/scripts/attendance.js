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

function save(form, name) {
  const page = new DOMParser().parseFromString(form.dataset.document, "text/html");
  const day = new Date(Number(form.dataset.when)).toLocaleDateString(page.documentElement.lang, { dateStyle: "long" });
  page.querySelector(".tr-name").textContent = name;
  page.querySelector(".tr-day").textContent = day;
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
