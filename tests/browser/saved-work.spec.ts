import type { Page } from "@playwright/test";
import { expect, Lab, test } from "./lab";

const KEY = "lanelab.progress";

const stored = (page: Page): Promise<string | null> => page.evaluate((key) => localStorage.getItem(key), KEY);
const answer = (lab: Lab, question: number) => lab.question(question).getByRole("textbox");

test("answers, drafts and the place survive a reload", async ({ lab, page }) => {
  await lab.open("#/learn/ballot");
  await answer(lab, 1).fill("0xf");
  await lab.setShape("Block", 48);
  await page.goto("about:blank");
  await lab.open();
  await expect(answer(lab, 1)).toHaveValue("0xf");
  await expect(lab.field("Block x")).toHaveValue("48");

  await lab.button("Reset").click();
  await expect(lab.field("Block x")).toHaveValue("32");
  await lab.button("Undo reset").click();
  await expect(lab.field("Block x")).toHaveValue("48");
});

test("two tabs keep each other's work", async ({ lab, context }) => {
  const other = new Lab(await context.newPage());
  await Promise.all([lab.open(), other.open()]);
  await answer(lab, 1).fill("2");
  await expect(answer(other, 1)).toHaveValue("2");
  await answer(other, 2).fill("8");
  await other.page.close();
  await lab.page.reload();
  await expect(answer(lab, 1)).toHaveValue("2");
  await expect(answer(lab, 2)).toHaveValue("8");
});

test("work is exported, cleared and imported", async ({ lab, page }) => {
  await lab.open();
  await answer(lab, 1).fill("31415");
  await lab.button("Saved work").click();
  const exported = await lab.download(lab.button("Export my work"));
  await lab.button("Clear…").click();
  await lab.button("Delete everything").click();
  await expect(page.getByRole("alert")).toHaveText("Everything was cleared.");
  expect(await stored(page)).not.toContain('"31415"');

  const choose = (text: string) =>
    page
      .getByLabel("Import")
      .setInputFiles({ name: "work.json", mimeType: "application/json", buffer: Buffer.from(text) });
  await choose(exported.slice(0, 40));
  await expect(page.getByRole("alert")).toContainText("Nothing was imported.");
  await choose(exported);
  await expect(page.getByRole("alert")).toContainText("Imported.");
  await page.keyboard.press("Escape");
  await expect(answer(lab, 1)).toHaveValue("31415");
});

test("damaged storage is reported and not overwritten", async ({ lab, page }) => {
  await lab.open();
  await page.evaluate((key) => localStorage.setItem(key, "{half"), KEY);
  await page.reload();
  await answer(lab, 1).fill("31415");
  await expect(page.getByRole("alert")).toContainText("cannot be read");
  expect(await stored(page)).toBe("{half");
  expect(await lab.download(lab.button("Download the unreadable copy"))).toBe("{half");

  await lab.button("Discard it and save again").click();
  await expect(page.getByRole("alert")).toBeHidden();
  expect(await stored(page)).toContain('"31415"');
});

test("full storage is reported, and the work can still be exported", async ({ lab, page }) => {
  await lab.open("#/play");
  await page.evaluate(() => {
    for (let size = 1 << 23; size >= 1; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {}
    }
  });
  await lab.setSource(`// ${"precious ".repeat(20)}`);
  await expect(page.getByRole("alert")).toContainText("storage is full");
  expect(await lab.download(lab.button("Export my work"))).toContain("precious");
});

test("blocked storage is reported, and the lab works", async ({ lab, page }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("denied", "SecurityError");
      },
    });
  });
  await lab.open();
  await expect(page.getByRole("alert")).toContainText("does not let lanelab save");
  await lab.setShape("Block", 33);
  await lab.run("Skip and run");
  await expect(lab.output).toContainText("block 0, warp 1: lanes 0 to 0");
});
