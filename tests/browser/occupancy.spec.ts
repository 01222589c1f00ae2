import { expect, test } from "./lab";

test("the occupancy page marks the limit that binds", async ({ lab }) => {
  await lab.open("#/occupancy");
  const limits = lab.panel("The five limits");
  const binding = limits.getByRole("row").filter({ hasText: "the limit" }).getByRole("rowheader");

  await lab.field("Registers per thread").fill("64");
  await expect(limits.getByRole("status")).toContainText("4 blocks and 32 of 64 warps");
  await expect(binding).toHaveText(["registers"]);

  await lab.page.getByLabel("Compute capability").selectOption({ label: "7.5 · Turing · t4 · rtx2060" });
  await lab.page.getByRole("slider", { name: "Threads per block" }).press("Home");
  await expect(limits.getByRole("status")).toContainText("16 blocks and 16 of 32 warps");
  await expect(binding).toHaveText(["blocks"]);
  await expect(lab.page.getByRole("img", { name: /By threads per block.* 50% and 100%/ })).toBeVisible();

  await lab.field("Threads per block").fill("2048");
  await expect(limits.getByRole("status")).toContainText("the limit is 1024");
});
