import type { InspectorPage } from "./inspector-page";

/**
 * Shows each part of the sample's page, in any language, and returns what `check` finds in them. It starts and ends
 * with a preview whose settings are open.
 */
export async function inEveryView(page: InspectorPage, check) {
  const found = [];
  const click = (selector) => page.frame.locator(selector).first().click();
  async function checkWith(selector) {
    await page.frame.locator(selector).first().waitFor();
    found.push(...(await check()));
  }

  await checkWith(".effect-figures");
  await click("#what-if");
  for (const tab of (await page.frame.getByRole("tab").all()).slice(1)) {
    await tab.click();
    await checkWith('[role="tabpanel"] :is(p, .list-row)');
  }

  await page.press("End");
  await page.showsRequest(33);
  await click("#tab-conversation");
  await click(".tab-bar vscode-checkbox");
  await page.frame.locator(".filters").waitFor();
  await click(".request-line .more");
  await checkWith(".request-details");
  await click(".request-line .more");
  await click('[data-fate="soft-trimmed"] .fold');
  await click(".cut-head button");
  await checkWith(".cut del");
  await click('.fold[aria-expanded="true"]');
  await click(".tab-bar vscode-checkbox");

  await page.search("refund");
  await checkWith(".match mark");
  await page.vscode.page.keyboard.press("Escape");

  await page.toggleConditions();
  await checkWith(".assumptions");
  await page.toggleConditions();
  await page.press("d");
  await click("#what-if");
  return [...new Set(found)];
}
