// Keeps one whole version of the pages for use offline. The build writes files.js, whose hash
// changes with any file, and that is what makes the browser install this worker again.

/**
 * The part of a service worker's scope that is used here. The DOM's types lack it.
 * @typedef {object} Scope
 * @property {(url: string) => void} importScripts
 * @property {{ hash: string, paths: string[] }} FILES
 * @property {ServiceWorkerRegistration} registration
 * @property {object} clients
 * @property {() => Promise<void>} clients.claim
 * @property {(which: object) => Promise<{ url: string }[]>} clients.matchAll
 * @property {() => Promise<void>} skipWaiting
 * @property {(type: string, listener: (event: WorkerEvent) => void) => void} addEventListener
 */
/**
 * @typedef {object} WorkerEvent
 * @property {Request} request
 * @property {(work: Promise<unknown>) => void} waitUntil
 * @property {(response: Promise<Response>) => void} respondWith
 */

const worker = /** @type {Scope} */ (/** @type {unknown} */ (globalThis));
worker.importScripts("files.js");

const PREFIX = `ewallet ${worker.registration.scope} `;
const CACHE = PREFIX + worker.FILES.hash;

/** @param {string} path A page goes by its folder, to which some hosts redirect. */
function address(path) {
  const { origin, pathname } = new URL(path, worker.registration.scope);
  return origin + pathname.replace(/\/index\.html$/, "/");
}

const KEPT = new Set(worker.FILES.paths.map(address));

async function install() {
  const cache = await caches.open(CACHE);
  await cache.addAll([...KEPT].map((url) => new Request(url, { cache: "reload" })));
}

async function activate() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  return await caches.match(address(request.url), { cacheName: CACHE }) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method === "GET" && KEPT.has(address(request.url))) {
    event.respondWith(answer(request));
  }
});
// A newly loaded page asks this worker to take over. Do so only if no other page is open, because
// that page might be in a payment.
worker.addEventListener("message", (event) => {
  const pages = worker.clients.matchAll({ includeUncontrolled: true, type: "window" });
  event.waitUntil(pages.then((all) => {
    if (all.filter(({ url }) => url.startsWith(worker.registration.scope)).length <= 1) {
      return worker.skipWaiting();
    }
  }));
});
