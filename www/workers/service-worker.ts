// Keeps one complete version of the site for offline use. A new version waits until the learner accepts it or
// closes every tab.

declare const self: ServiceWorkerGlobalScope;
/** Both are filled in by `tools/bundle.ts`. */
declare const VERSION: string;
declare const ASSETS: string[];

// Several copies of lanelab can share an origin.
const PREFIX = `lanelab ${self.registration.scope} `;
const CACHE = PREFIX + VERSION;
const PAGE = new URL("./", self.registration.scope);

async function install(): Promise<void> {
  const page = await fetch(PAGE, { cache: "reload" });
  const isThisVersion = page.ok && (await page.clone().text()).includes(VERSION);
  if (!isThisVersion) throw new Error("The site is being updated.");
  const cache = await caches.open(CACHE);
  await cache.addAll(ASSETS);
  await cache.put(PAGE, page);
}

/** Keeps the version before this one too: another tab may still be running it. */
async function dropOldVersions(): Promise<void> {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.slice(0, -1).map((name) => caches.delete(name)));
}

async function respond(request: Request): Promise<Response> {
  const isPage = [PAGE.pathname, `${PAGE.pathname}index.html`].includes(new URL(request.url).pathname);
  const kept = isPage
    ? await caches.match(PAGE, { cacheName: CACHE })
    : await caches.match(request, { ignoreVary: true });
  return kept ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(dropOldVersions().then(() => self.clients.claim())));
self.addEventListener("message", (event) => event.waitUntil(self.skipWaiting()));
self.addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(respond(event.request));
});

export {};
