/**
 * Registers the service worker that keeps the pages offline. A new version takes over only before
 * the user touches the page. Otherwise it waits for the next load, which locking also causes.
 */
export async function keepOffline() {
  const workers = navigator.serviceWorker;
  let isTouched = false;
  for (const type of ["pointerdown", "keydown", "click"]) {
    addEventListener(type, () => isTouched = true, { once: true, capture: true });
  }
  const url = new URL("../service-worker.js", import.meta.url);
  // Some private windows have no workers. The pages work there too, but only online.
  const registration = await workers?.register(url, { updateViaCache: "none" }).catch(() => {});
  if (!registration) return;
  const update = () => {
    if (isTouched || !registration.waiting || !workers.controller) return;
    workers.addEventListener("controllerchange", () => location.reload(), { once: true });
    registration.waiting.postMessage("take over");
  };
  const watch = () => registration.installing?.addEventListener("statechange", update);
  registration.addEventListener("updatefound", watch);
  watch();
  update();
  await registration.update().catch(() => {}); // It fails while offline.
}
