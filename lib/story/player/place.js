// The scene's number in the address, from 1. Where a host forbids that, the story still plays.
export function sceneInAddress() {
  return new URLSearchParams(location.search).get("scene");
}

export function keepInAddress(number) {
  const address = new URL(location.href);
  address.searchParams.set("scene", number);
  try {
    history.replaceState(history.state, "", address);
  } catch {
    // A sandboxed frame, or a mail program's preview.
  }
}
