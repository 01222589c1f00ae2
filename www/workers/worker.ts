// Starts the worker that compiles and runs programs.

import start from "./lanelab-worker.js";

// A panic inside a promise does not reach the page's `error` listener by itself.
self.addEventListener("unhandledrejection", (event) => self.reportError(event.reason));
start().catch((error: unknown) => self.reportError(error));
