// The scene's name in the address. Where a host forbids that, the story still plays.
export function sceneInAddress() {
  return new URLSearchParams(location.search).get("scene");
}

export function keepInAddress(name) {
  const address = new URL(location.href);
  address.searchParams.set("scene", name);
  try {
    history.replaceState(history.state, "", address);
  } catch {
    // A sandboxed frame, or a mail program's preview.
  }
}
