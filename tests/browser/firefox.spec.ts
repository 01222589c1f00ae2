// Playwright drives only its own build of Firefox, which a closed network cannot download. Puppeteer drives any.

import { launch } from "puppeteer-core";
import { expect, test } from "./lab";

const executablePath = process.env.FIREFOX;

test("the first exercise runs in Firefox", async ({ site }) => {
  test.skip(executablePath === undefined, "FIREFOX does not name a browser");
  const firefox = await launch({ browser: "firefox", executablePath });
  try {
    const page = await firefox.newPage();
    await page.goto(site.address);
    await page.locator("button::-p-text(Skip and run)").click();
    await page.waitForSelector(".output .tag");
    expect(await page.$eval(".output pre", (output) => output.textContent)).toContain("block 1, warp 0");
  } finally {
    await firefox.close();
  }
});
