import type { Locator } from "@playwright/test";
import { expect, type Lab, readRepository, test } from "./lab";

/** Enters what the marks of the last run say is right. */
async function correct(question: Locator): Promise<void> {
  const [, value] = (await question.innerText()).match(/The answer is (\S+)\./) ?? [];
  const cells = (await question.locator(".correction").allInnerTexts()).map((text) => text.replace("→ ", ""));
  for (const [index, answer] of (value ? [value] : cells).entries()) {
    await question.getByRole("textbox").nth(index).fill(answer);
  }
  const options = await question.locator(".option").evaluateAll((all) => all.map((it) => it.matches(".tone-good")));
  if (options.includes(true)) await question.getByRole("radio").nth(options.indexOf(true)).check();
}

async function pass(lab: Lab, id: string): Promise<void> {
  const { page } = lab;
  const hasProgram = await lab.editor.isVisible();
  const check = () => (hasProgram ? lab.run("Run and check") : lab.button("Check my answers").click());
  if (await page.locator(".goals").count()) {
    await lab.setSource(readRepository(`crates/course/content/exercises/${id}/solution.cu`));
  }
  for (const area of await page.locator(".question textarea").all())
    await area.fill("Blocks are cut into warps of 32.");
  for (const options of await page.locator(".options").all()) await options.getByRole("radio").first().check();
  // A guess that is wrong as a number and as a mask, so that every field gets its correction.
  for (const field of await page.locator(".value-field input").all()) await field.fill("0x12345");
  await check();
  await expect(page.locator(".headline")).toHaveCount(await page.locator(".question").count());
  for (const question of await page.locator(".question").all()) await correct(question);
  await check();
  await expect(page.locator(".pip.current"), id).toHaveClass(/status-passed/);
}

test("a learner finishes the core path", async ({ lab, page }) => {
  test.slow();
  await lab.open();
  await lab.button(/The two-hour lab/).click();
  await page.getByRole("dialog").getByRole("listitem").first().getByRole("button").click();
  const count = await page.locator(".pips .pip").count();
  for (let number = 1; number <= count; number++) {
    await expect(page.locator(".outline-bar")).toContainText(` ${number} of ${count}`, { useInnerText: true });
    await pass(lab, page.url().split("/").at(-1) ?? "");
    if (number < count) await lab.button(/^Next: /).click();
  }
  await expect(page.getByText(`All done: ${count} of ${count}`)).toBeVisible();
});

test("hints come in steps, and a revealed solution is recorded", async ({ lab, page }) => {
  await lab.open("#/learn/write-a-condition");
  const starter = await lab.source();
  await lab.button(/^Hint 1 of/).click();
  await expect(page.locator(".hint")).toHaveCount(1);
  await lab.button(/^Hint 2 of/).click();
  await expect(page.locator(".hint")).toHaveCount(2);

  await lab.button("Show the solution").click();
  await lab.run("Show it");
  expect(await lab.source()).toBe(starter);
  await lab.button("Put it in the editor").click();
  await lab.run("Run and check");
  await expect(lab.question(1)).toContainText("Every goal is met.");
  await page.reload();
  await expect(page.locator(".pip.current")).toHaveClass(/status-revealed/);
});

test("a term opens its meaning without leaving the lesson", async ({ lab, page }) => {
  await lab.open();
  const term = page.getByRole("link", { name: "warps", exact: true });
  await term.click();
  await expect(page.getByRole("dialog")).toContainText("32");
  await page.keyboard.press("Escape");
  await expect(term).toBeFocused();
});

test("reseeding moves blocks to other SMs", async ({ lab }) => {
  await lab.open("#/learn/blocks-on-sms");
  await lab.run("Skip and run");
  const sms = lab.panel("Blocks on SMs").getByRole("list");
  await expect(sms.locator(".sm-block")).toHaveCount(100);
  const before = await sms.innerText();
  await lab.run("Reseed");
  await expect(lab.field("Seed")).toHaveValue("1");
  expect(await sms.innerText()).not.toBe(before);
});

test("checking one answer does not give away the others", async ({ lab, page }) => {
  await lab.open("#/learn/two-hierarchies");
  await lab.question(1).getByRole("radio").first().check();
  await lab.button("Check my answers").click();
  await expect(lab.question(1)).toContainText("Not quite.");
  await expect(lab.question(2).locator(".reason")).toHaveCount(0);
  await expect(page.locator(".takeaway")).toBeHidden();
});
