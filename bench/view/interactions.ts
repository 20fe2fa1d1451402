import type { Frame } from "playwright-core";
import { atMost, median, ms, percentile, type Row } from "../support/rows";
import { repeat, settle, timeTo, type Latency } from "./editor";

const SAMPLES = 60;
/** No multiple of a frame, so that inputs fall anywhere within one. */
const PAUSE_MS = 73;
const FRAME_MS = 1000 / 60;
const PREVIEWS = 9;
const BURST = 8;

const timesOf = (latencies: Latency[]): number[] => latencies.map(({ time }) => time);

async function perFrame(work: string, frames: number, once: (round: number) => Promise<Latency>): Promise<Row> {
  const latencies = await repeat(SAMPLES, PAUSE_MS, once);
  const busy = percentile(
    latencies.map(({ time, idle }) => time - idle),
    0.95,
  );
  const note = `median ${ms(median(timesOf(latencies)))}; ${ms(busy)} without the wait for a frame`;
  return atMost(`${work}, 95th percentile`, percentile(timesOf(latencies), 0.95), frames * FRAME_MS, "ms", note);
}

export async function steps(frame: Frame, size: string): Promise<Row> {
  await frame.getByRole("slider").focus();
  return perFrame(`View: step, ${size}`, 1, () =>
    timeTo(frame, "step", "keydown", () => frame.page().keyboard.press("ArrowLeft")),
  );
}

export async function* pointing(frame: Frame, size: string): AsyncGenerator<Row> {
  const { mouse } = frame.page();
  const { x, y, width, height } = (await frame.getByRole("slider").boundingBox())!;
  yield perFrame(`View: hover, ${size}`, 2, (round) =>
    timeTo(frame, "hover", "pointermove", () => mouse.move(x + (width * (round + 1)) / (SAMPLES + 2), y + height / 2)),
  );
  yield perFrame(`View: zoom, ${size}`, 2, (round) =>
    timeTo(frame, "zoom", "wheel", () => mouse.wheel(0, round < SAMPLES / 2 ? -100 : 100)),
  );
  await frame.getByRole("feed").hover();
  await settle();
  yield perFrame(`View: scroll, ${size}`, 2, () => timeTo(frame, "scroll", "wheel", () => mouse.wheel(0, -120)));
}

/** Every value is new, so that no answer comes from a cache. A nearby one can reuse parts of the preview before. */
export async function* previews(frame: Frame, size: string, limit: number): AsyncGenerator<Row> {
  await frame.getByRole("button", { name: "What if…" }).click();
  await settle();
  const field = frame.locator("#set-ttl input");
  const far = (round: number): Promise<void> => field.fill(`${(round % 2 ? 1800 : 30) + round}s`);
  const distant = timesOf(await repeat(PREVIEWS, 1000, (round) => timeTo(frame, "preview", "input", () => far(round))));
  yield atMost(`View: preview of a distant ttl, ${size}`, median(distant), limit, "ms", `the first: ${ms(distant[0])}`);
  let seconds = 200;
  const change = (): Promise<void> => field.fill(`${(seconds += 7)}s`);
  const single = timesOf(await repeat(PREVIEWS, 1000, () => timeTo(frame, "preview", "input", change)));
  yield atMost(`View: preview of a nearby ttl, ${size}`, median(single), limit, "ms");
  const burst = await repeat(PREVIEWS, 1000, () =>
    timeTo(frame, "preview", "input", () => repeat(BURST, 0, change), BURST),
  );
  yield atMost(`View: preview after ${BURST} quick changes, ${size}`, median(timesOf(burst)), limit, "ms");
  await field.fill("");
  await settle();
}

/** The median times to the first hit and to the last. */
export async function search(frame: Frame): Promise<{ first: number; all: number }> {
  await frame.getByRole("button", { name: "Search", exact: true }).click();
  const field = frame.locator("#search input");
  const rounds = await repeat(5, 500, async (round) => {
    let first = NaN;
    const type = (): Promise<void> => field.fill(`pallet${round + 10} = await sort`);
    const all = await timeTo(
      frame,
      "allHits",
      "input",
      async () => (first = (await timeTo(frame, "firstHit", "input", type)).time),
    );
    await field.fill("");
    await frame.locator(".filters").waitFor({ state: "detached" });
    return { first, all: all.time };
  });
  return { first: median(rounds.map(({ first }) => first)), all: median(rounds.map(({ all }) => all)) };
}
