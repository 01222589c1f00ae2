// Plain http, no network, and new versions.

import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { DIST, expect, serve, test } from "./lab";

test("a plain http server gives everything but the GPU", async ({ lab, page, site }) => {
  const origins = new Set<string>();
  page.context().on("request", (request) => origins.add(new URL(request.url()).hostname));
  await lab.open(`${site.address.replace("localhost", "classroom.test")}#/play`);
  await lab.run("Run on my GPU");
  await expect(lab.panel("My GPU")).toContainText("only to pages on https:// or localhost");
  await expect(lab.output).toContainText("values[99] = 9801");
  await lab.button("Share").click();
  await expect(page.getByText("The link is on your clipboard.")).toBeVisible();
  expect([...origins]).toEqual(["classroom.test"]);
});

test.describe("with a service worker", () => {
  test.use({ serviceWorkers: "allow" });

  const isKept = (page: Page) => page.waitForFunction(() => navigator.serviceWorker.controller !== null);
  const version = (page: Page) => page.locator("script[src]").getAttribute("src");

  /** Does to a site what a new build does: every asset gets a new address, and the old ones go. */
  function publishNewVersion(folder: string): void {
    const old = readdirSync(folder).find((name) => name.startsWith("assets-")) ?? "";
    renameSync(join(folder, old), join(folder, "assets-new"));
    for (const file of [join(folder, "index.html"), join(folder, "service-worker.js")]) {
      writeFileSync(file, readFileSync(file, "utf8").replaceAll(old, "assets-new"));
    }
  }

  test("one visit is enough to work offline", async ({ lab, page }) => {
    const site = await serve(DIST);
    await lab.open(site.address);
    await isKept(page);
    site.close();
    await page.reload();
    await lab.run("Skip and run");
    await expect(lab.output).toContainText("block 1, warp 1: lanes 0 to 7");
  });

  test("a new version waits for the learner, and the old one stays whole", async ({ lab, page }, { outputDir }) => {
    cpSync(DIST, outputDir, { recursive: true });
    const site = await serve(outputDir);
    await lab.open(site.address);
    await isKept(page);
    await lab.setShape("Block", 33);
    const first = await version(page);

    publishNewVersion(outputDir);
    await page.reload();
    await expect(page.getByText("A new version of lanelab is ready.")).toBeVisible();
    expect(await version(page)).toBe(first);
    await lab.run("Skip and run");

    await Promise.all([page.waitForEvent("load"), lab.button("Reload to update").click()]);
    expect(await version(page)).toBe("assets-new/boot.js");
    await expect(lab.field("Block x")).toHaveValue("33");
    site.close();
  });
});
