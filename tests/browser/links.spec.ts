import { expect, test } from "./lab";

test("a link restores source, configuration and exercise in a fresh profile", async ({
  lab,
  page,
  context,
  freshLab,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await lab.open("#/learn/ballot");
  await lab.replaceInSource("lane % 2 == 0", "lane < 5 /* 五 */");
  await lab.setShape("Block", 40);
  await page.getByRole("combobox", { name: "Device" }).selectOption("rtx2060");
  await lab.button("Share").click();
  await expect(page.getByText("The link is on your clipboard.")).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await page.keyboard.press("Escape");

  const other = await freshLab();
  await other.open(link);
  await expect(other.page.getByRole("heading", { level: 1 })).toHaveText("A warp takes a vote");
  await expect(other.page.getByRole("combobox", { name: "Device" })).toHaveValue("rtx2060");
  await expect(other.field("Block x")).toHaveValue("40");
  expect(await other.source()).toBe(await lab.source());
});

test("opening and editing a link leaves the learner's own draft alone", async ({ lab, page }) => {
  await lab.open();
  await lab.setShape("Block", 64);
  const link = await lab.share();
  await lab.setShape("Block", 33);

  await lab.open(link);
  await expect(lab.field("Block x")).toHaveValue("64");
  await lab.setShape("Block", 65);
  await page.reload();
  await expect(lab.field("Block x")).toHaveValue("65");
  await page.getByRole("link", { name: "Back to my draft" }).click();
  await expect(lab.field("Block x")).toHaveValue("33");
});

test("a cut-off link says so, and an escaped one opens", async ({ lab, page }) => {
  await lab.open();
  await lab.setShape("Block", 64);
  const link = await lab.share();

  await lab.open(link.slice(0, -30));
  await expect(page.getByRole("alert")).toContainText(/cut off/i);

  const [address, fragment = ""] = link.split("#");
  await lab.open(`${address}#${encodeURIComponent(`${fragment.slice(0, 60)}\n> ${fragment.slice(60)}`)}`);
  await expect(lab.field("Block x")).toHaveValue("64");
});

test("an address that leads nowhere says so", async ({ lab, page }) => {
  await lab.open("#/learn/nothing");
  await expect(page.getByRole("alert")).toContainText("no exercise called “nothing”");
  await page.getByRole("link", { name: "Back to the course" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("2 blocks of 40");
});

test("?embed leaves out the navigation", async ({ lab, page }) => {
  await lab.open("?embed#/learn/ballot");
  await expect(page.getByRole("navigation")).toHaveCount(0);
  await expect(page.getByRole("link", { name: "Open in a new tab" })).toHaveAttribute("href", /\/#\/learn\/ballot$/);
  await lab.run("Skip and run");
  await expect(lab.output).toContainText("0x55555555");
});
