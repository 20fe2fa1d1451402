import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import type { InspectorPage } from "./inspector-page";

/** The feed is at rest once it has been the same for this many frames. */
const QUIET_FRAMES = 5;

const ROWS_ON_SCREEN = `(() => {
  const feed = document.querySelector(".feed");
  const { top, bottom } = feed.getBoundingClientRect();
  return [...feed.querySelectorAll("[data-entry]")].flatMap((row) => {
    const box = row.getBoundingClientRect();
    if (box.bottom <= top || box.top >= bottom) return [];
    const place = Number(row.closest("article").getAttribute("aria-posinset"));
    return { place, top: box.top - top, bottom: box.bottom - top, text: row.querySelector(".said").textContent };
  });
})()`;

/** What is on the screen of the inspector's conversation, and how it is scrolled. */
export class Feed {
  constructor(private readonly page: InspectorPage) {}

  get element() {
    return this.page.frame.getByRole("feed");
  }

  /** Waits until nothing moves or is on its way, and returns the rows on the screen. Places count from 1. */
  settle() {
    return this.page.shows("the conversation to come to rest", () =>
      this.page.frame.evaluate(`(async () => {
        const seen = new Set();
        for (let frame = 0; frame < ${QUIET_FRAMES}; frame++) {
          await new Promise(requestAnimationFrame);
          if (!document.querySelector('.feed[aria-busy="false"]')) return null;
          seen.add(JSON.stringify(${ROWS_ON_SCREEN}));
        }
        return seen.size === 1 && !seen.has("[]") && ${ROWS_ON_SCREEN};
      })()`),
    );
  }

  async wheel(pixels) {
    const { x, y, width, height } = await this.element.boundingBox();
    const position = () => this.element.evaluate(({ scrollTop }) => scrollTop);
    const before = await position();
    await this.page.vscode.page.mouse.move(x + width / 2, y + height / 2);
    await this.page.vscode.page.mouse.wheel(0, pixels);
    await this.page.shows("the wheel to scroll", async () => (await position()) !== before);
    return this.settle();
  }

  /** Notes the first row on the screen whenever the feed has scrolled. The result stops that, and gives the places. */
  async watchFirstRow() {
    const watch = await this.page.frame.evaluateHandle(`(() => {
      const [places, listening] = [[], new AbortController()];
      const note = () => places.push(...${ROWS_ON_SCREEN}.slice(0, 1).map(({ place }) => place));
      document.querySelector(".feed").addEventListener("scroll", note, { signal: listening.signal });
      return { places, listening };
    })()`);
    return () => watch.evaluate(({ places, listening }) => (listening.abort(), places));
  }

  /** The distance of an element from the top of the page. */
  async topOf(locator) {
    await this.settle();
    return locator.evaluate((element) => element.getBoundingClientRect().top);
  }

  /** A page scrolls by whole pixels, and text is laid out in fractions of one. */
  async assertStill(locator, top) {
    const moved = (await this.topOf(locator)) - top;
    assert.ok(Math.abs(moved) < 1, `${locator} moved by ${moved} px at request ${await this.page.request()}.`);
  }

  /** Waits until all of an element is on the screen. */
  shows(locator) {
    return this.page.shows(`${locator} to be on the screen`, () =>
      locator.evaluate((element) => {
        const [own, feed] = [element, document.querySelector(".feed")].map((each) => each.getBoundingClientRect());
        return own.height > 0 && own.top >= feed.top - 1 && own.bottom <= feed.bottom + 1;
      }),
    );
  }

  showsLine(request) {
    return this.shows(this.page.frame.locator(`[data-line="${request}"]`));
  }

  /** Waits until the list holds just so many rows of each fate. */
  showsFates(counts) {
    const wanted = Object.entries(counts).flatMap(([fate, count]) => Array(count).fill(fate));
    return this.page.shows(JSON.stringify(counts), async () => {
      const fates = await this.element.locator(".row").evaluateAll((rows) => rows.map((row) => row.dataset.fate));
      return isDeepStrictEqual(fates.sort(), wanted.sort());
    });
  }
}
