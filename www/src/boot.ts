// Starts the page. It is a file of its own so that the site needs no inline script.

import start from "./lanelab-web.js";

/** The page listens for this event, and calls its `detail` when the learner accepts the update. */
const UPDATE_EVENT = "lanelab-update";

/** Trunk's development server adds a script that reloads the page, and each rebuild should show at once. */
const rebuildsLive = document.querySelector("body > script") !== null;

async function keepOffline(): Promise<void> {
  const workers = navigator.serviceWorker;
  const registration = await workers.register("service-worker.js");
  const offerUpdate = (): void => {
    if (!registration.waiting || !workers.controller) return;
    const accept = (): void => {
      if (registration.waiting) {
        workers.addEventListener("controllerchange", () => location.reload());
        registration.waiting.postMessage("activate");
      } else {
        location.reload();
      }
    };
    if (rebuildsLive) accept();
    else window.dispatchEvent(new CustomEvent(UPDATE_EVENT, { detail: accept }));
  };
  const watchInstall = (): void => registration.installing?.addEventListener("statechange", offerUpdate);
  registration.addEventListener("updatefound", watchInstall);
  watchInstall();
  offerUpdate();
}

const splash = document.getElementById("splash");
try {
  await start();
  splash?.remove();
} catch (error) {
  splash?.classList.add("failed");
  throw error;
}

// Plain http has no service workers.
if ("serviceWorker" in navigator) {
  keepOffline().catch((error: unknown) => console.warn("lanelab will not work offline:", error));
}
