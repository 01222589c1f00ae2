// The page stays in charge whatever the program does.

import { expect, test } from "./lab";

const COUNTS_FOR_EVER = `int main() {
    puts("started");
    for (volatile unsigned long long i = 0;; i++) {}
}`;

test("a long run shows progress, and Stop ends it without asking the worker", async ({ lab, page }) => {
  await lab.open("#/play");
  await lab.setSource(COUNTS_FOR_EVER);
  await lab.button("Run").click();
  await expect(page.getByText(/million instructions so far/)).toBeVisible();
  await expect(lab.output).toHaveText("started");

  await lab.button("Stop").click();
  await expect(page.locator(".run-views .notice")).toHaveText("You stopped the run. Line 3");
  await expect(lab.output).toHaveText("started");

  await lab.setSource('int main() { puts("again"); }');
  await lab.run();
  await expect(lab.output).toHaveText("again");
  await expect.poll(() => page.workers().length).toBeLessThanOrEqual(1);
});

for (const [where, source] of Object.entries({
  "the host": "int main() {\n\n    while (1);\n}",
  "a kernel": "__global__ void k() {\n\n    while (1);\n}\nint main() { k<<<1, 40>>>(); cudaDeviceSynchronize(); }",
})) {
  test(`an endless loop in ${where} ends in a message that names its line`, async ({ lab }) => {
    await lab.open("#/play");
    await lab.setSource(source);
    await lab.run();
    await expect(lab.panel("Problems")).toContainText(/Line 3 This loop never ends/);
  });
}

test("a compile error is underlined, and its fix can be applied", async ({ lab, page }) => {
  await lab.open("#/play");
  await lab.replaceInSource("+ threadIdx.x", "+ /* 线程 😀 */ threadidx.x");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("threadidx");
  await lab.button("Fix: write threadIdx").click();
  await expect(lab.panel("Problems")).toBeHidden();
  expect(await lab.source()).toContain("😀 */ threadIdx.x");
});

test("a worker that cannot load is reported, and the next run gets a new one", async ({ lab, page, context }) => {
  await context.route("**/worker.js", (route) => route.abort());
  await lab.open("#/play");
  await lab.button("Run").click();
  await expect(page.locator(".run-views .notice")).toContainText("The simulator could not be loaded");
  await context.unrouteAll();
  await lab.run();
  await expect(lab.output).toContainText("values[99] = 9801");
});

test("what a program prints is only ever text", async ({ lab }) => {
  await lab.open("#/play");
  await lab.setSource('int main() { puts("<b>bold</b>"); }');
  await lab.run();
  await expect(lab.output).toHaveText("<b>bold</b>");
});
