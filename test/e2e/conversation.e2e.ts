import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "mocha";
import { call, linesOf, reply, result, text, user } from "../engine/support";
import { SAMPLE } from "../support/recordings";
import { jsonl, scratchFolders } from "../support/sessions";
import { Feed } from "./support/feed";
import { InspectorPage } from "./support/inspector-page";
import { startVSCode } from "./support/vscode";

const SESSION = "state/agents/main/sessions/sample.jsonl";
const ROWS = 3000;
const THUMB_INSET = 24;
const COMMAND = 'grep -r "late order" logs';
const LOST = "src/billing/rounding.ts";
const MARKDOWN = [
  "**Bold** and `code`",
  '<img src="http://127.0.0.1:1/tag.png" onerror="document.title=1"><script>document.title=2</script>',
  "[run](javascript:alert(1)) [quit](command:quit) [site](http://127.0.0.1:1/page) <http://127.0.0.1:1/auto>",
  "![a chart](http://127.0.0.1:1/chart.png)",
  '<iframe src="http://127.0.0.1:1/frame"></iframe><style>body { display: none }</style>',
].join("\n\n");

const numbered = (count, word) => Array.from({ length: count }, (_, i) => `${word} ${i + 1} of the text`).join("\n");

function callWith(id, name, parameters) {
  const message = call(id, name);
  message.content[0].arguments = parameters;
  return message;
}

/** Three rows a turn, of many heights, each of which names its own place. */
const turns = (count) =>
  Array.from({ length: count }, (_, turn) => [
    user(`Row ${3 * turn + 1}.`),
    callWith(turn, "exec", { command: `echo Row ${3 * turn + 2}.` }),
    result(turn, "done", "exec"),
    reply(text(`Row ${3 * turn + 3}.\n${numbered((turn * 7) % 11, "Line")}`)),
  ]).flat();

const MADE_UP = [
  user("Why are the totals off?"),
  callWith(1, "read", { path: "notes.txt" }),
  result(1, `${numbered(200, "Note")}\nThe fault is in ${LOST}.\n${numbered(200, "Remark")}`),
  reply(text("I have read the notes.")),
  user("Go on."),
  reply(text("Going on.")),
  { type: "compaction", summary: "The totals are off.", firstKeptEntryId: "e5", tokensBefore: 5000 },
  user(numbered(300, "Pasted")),
  callWith(2, "exec", { command: COMMAND }),
  result(2, numbered(400, "Match"), "exec"),
  reply(text(MARKDOWN)),
];

describe("the conversation in VS Code", () => {
  const scratch = scratchFolders();
  let vscode, folder, page: InspectorPage, feed: Feed;
  const find = (selector, hasText = undefined) => page.frame.locator(selector, { hasText }).first();
  const toggle = (row) => row.locator(".fold, .aside").click();

  async function open(file) {
    page = await InspectorPage.open(vscode, file);
    feed = new Feed(page);
    return feed.settle();
  }

  async function step(button, request) {
    await page.button(button).click();
    await page.showsRequest(request);
    await feed.settle();
  }

  before(async () => {
    folder = scratch({
      "long.jsonl": jsonl(linesOf(turns(ROWS / 3))),
      "growing.jsonl": jsonl(linesOf(turns(40))),
      "made-up.jsonl": jsonl(linesOf(MADE_UP)),
    });
    fs.cpSync(path.dirname(SAMPLE.config), path.join(folder, "state"), { recursive: true });
    vscode = await startVSCode({ folder, associations: { "*.jsonl": "prunescope.inspector" } });
  });
  after(() => vscode?.stop());

  describe("of the sample", () => {
    before(() => open(SESSION));

    it("has half of the page, ends in the last reply, and has few words around it", async () => {
      await page.showsText(".summary", /Nothing to change/);
      await page.tab(/Findings \d/).waitFor();
      assert.ok(await vscode.page.locator(".explorer-folders-view").isVisible());
      assert.match((await feed.settle()).at(-1).text, /Today looks healthy/);
      await feed.shows(page.row("Today looks healthy"));
      const { width, height } = await feed.element.boundingBox();
      const share = (width * height) / (await page.frame.evaluate("innerWidth * innerHeight"));
      assert.ok(share >= 0.5, `${share} of the page`);
      const around = (await page.text("body")).replace(await feed.element.innerText(), "");
      const words = around.split(/\s+/).filter((word) => /[\p{L}\d]/u.test(word));
      assert.ok(words.length > 50 && words.length <= 150, `${words.length} words`);
    });

    it("opens a row in place, and scrolls only as far as will show all of it", async () => {
      const high = page.row("config/alerts.js");
      const top = await feed.topOf(high);
      await toggle(high);
      await high.locator(".entry-text").waitFor();
      await feed.assertStill(high, top);
      await toggle(high);

      const low = page.row("label-service-today.log");
      await toggle(low);
      await feed.shows(low.locator(".cut"));
      await feed.shows(low.locator(".fold"));
      await toggle(low);
      await feed.settle();
    });

    it("stays at the end while the settings open and close", async () => {
      for (let times = 0; times < 4; times++) {
        await page.button("What if…").click();
        await feed.settle();
        await feed.shows(page.row("Today looks healthy"));
      }
    });

    it("follows the line while it is on the screen", async () => {
      await page.press("Home");
      await feed.showsLine(1);
      for (let request = 2; request <= 33; request++) {
        await page.press("ArrowRight");
        await feed.showsLine(request);
      }
      for (const request of [31, 29, 27]) {
        await page.press("Shift+ArrowLeft");
        await feed.showsLine(request);
      }
    });

    it("changes marks at a step, and holds still a row that is read away from the line", async () => {
      await page.press("d");
      await feed.showsLine(26);
      const row = page.row("src/labels/queue.js");
      await row.evaluate((element) => element.scrollIntoView({ block: "center" }));
      await page.showsText(".line-pointer", /Request 26 saw/);
      const top = await feed.topOf(row);
      assert.equal(await row.getAttribute("data-fate"), "hard-cleared");
      await step("Previous request", 25);
      assert.equal(await row.getAttribute("data-fate"), "intact");
      assert.match(await page.text(".line-pointer"), /Request 25 saw/);
      await feed.assertStill(row, top);
      // The line comes up from below, and is followed once it is on the screen.
      let request = 25;
      while (await find(".line-pointer").count()) {
        await feed.assertStill(row, top);
        await step("Previous request", --request);
      }
      for (let more = 0; more < 6; more++) await step("Previous request", --request);
      await feed.showsLine(request);
    });

    it("opens a row with the cut inside it, and holds it still while the line passes", async () => {
      await page.press("Home");
      await page.showsRequest(1);
      await page.press("r");
      await feed.showsLine(18);
      await find(".request-line .pruned button", "label-service.log").click();
      const row = page.row("logs/label-service.log");
      await row.getByText("5,200 characters that the model does not see, since request 18").waitFor();
      assert.match(await row.locator(".entry-text").innerText(), /^09:00:00 .*does not see.*Tool result trimmed/s);
      const top = await feed.topOf(row);
      for (let request = 17; request >= 9; request--) {
        await step("Previous request", request);
        await feed.assertStill(row, top);
        assert.equal(await row.locator(".cut").count(), 0);
      }
      await toggle(row);
    });

    it("goes where the timeline is clicked, and shows there which part is read", async () => {
      const timeline = page.frame.getByRole("slider");
      const { x, width } = await timeline.boundingBox();
      const placeOf = (request) => ((request - 0.5) / 33) * width;
      async function bandHolds(request) {
        const band = await find(".reading").boundingBox();
        return band.x <= x + placeOf(request) && x + placeOf(request) <= band.x + band.width;
      }
      for (const request of [4, 21]) {
        await timeline.click({ position: { x: placeOf(request), y: 40 } });
        await feed.showsLine(request);
        await feed.settle();
        assert.ok(await bandHolds(request));
      }
      await feed.wheel(-10_000);
      assert.deepEqual([await bandHolds(1), await bandHolds(21), await page.request()], [true, false, 21]);
      for (const request of [1, 21]) {
        await timeline.hover({ position: { x: placeOf(request), y: 40 } });
        await find(".tooltip strong", `Request ${request}`).waitFor();
        assert.equal((await find(".tooltip").innerText()).includes("Pale band"), request === 1);
      }
      await timeline.click({ button: "middle", position: { x: placeOf(9), y: 40 } });
      await feed.settle();
      assert.equal(await page.request(), 21);
      await find(".events button", "Pruning ran").click();
      await feed.showsLine(18);
      assert.equal(await timeline.getAttribute("aria-valuenow"), "18");
    });

    it("shows only what changed, and marks what differs in a preview", async () => {
      await page.press("d");
      await feed.showsLine(26);
      const onlyChanged = page.frame.getByRole("checkbox", { name: "Only what changed" });
      await onlyChanged.click();
      await feed.showsFates({ "soft-trimmed": 4, "hard-cleared": 5 });
      assert.equal(await page.frame.locator(".tag.previewed").count(), 0);

      await page.type("ttl", "1h");
      await feed.showsFates({ intact: 9 });
      assert.deepEqual((await page.frame.locator(".tag.previewed").allInnerTexts()).sort(), [
        ...Array(5).fill("as it ran: hard-cleared"),
        ...Array(4).fill("as it ran: soft-trimmed"),
      ]);
      await onlyChanged.click();
      await find('[data-role="user"]').waitFor();
      assert.equal(await page.frame.locator(".tag.previewed").count(), 9);
      await page.button("Back to as it ran").click();
      await find(".tag.previewed").waitFor({ state: "detached" });
      await page.button("Close the settings").click();
    });

    it("finds a placeholder, which was only sent", async () => {
      await page.press("End");
      await page.search("[Old tool result content cleared]");
      await feed.showsFates({ "hard-cleared": 5 });
      assert.match(await page.text(".match"), /could read this: OpenClaw put it in/);
    });

    it("keeps a search's text and place through a diff and the file's line", async () => {
      await page.search("service");
      await page.showsText(".match mark", /^service$/i);
      const row = () => find('[data-fate="soft-trimmed"]', "label-service.log");
      await toggle(row());
      await row().getByRole("button", { name: "Open diff" }).scrollIntoViewIfNeeded();
      const request = await page.request();
      const visits = { "Open diff": ".monaco-diff-editor", "Go to line": ".editor-instance .view-lines" };
      for (const [name, editor] of Object.entries(visits)) {
        const top = await feed.topOf(row());
        await row().getByRole("button", { name }).click();
        await vscode.page.locator(editor).first().waitFor();
        await vscode.runCommand("View: Close Editor");
        page = await InspectorPage.find(vscode);
        feed = new Feed(page);
        assert.equal(await find("#search input").inputValue(), "service");
        await feed.assertStill(row(), top);
      }
      await feed.wheel(-200);
      assert.equal(await page.request(), request);
      assert.equal(await row().locator(".entry-detail").count(), 1);
    });
  });

  describe("of a made-up session", () => {
    const asked = [];
    before(async () => {
      vscode.page.on("request", (request) => asked.push(request.url()));
      await open("made-up.jsonl");
    });

    it("shows Markdown, keeps its markup and addresses as text, and loads nothing", async () => {
      const row = page.row("Bold");
      assert.deepEqual(await row.locator(".markdown :is(strong, code)").allInnerTexts(), ["Bold", "code"]);
      assert.match(await row.innerText(), /<img src=.*<script>.*\[run\]\(javascript:.*quit site.*a chart.*<iframe/s);
      await row.getByText("site", { exact: true }).click();
      assert.equal(await feed.element.locator("img, script, a, iframe, style, [href], [src]").count(), 0);
      assert.deepEqual(
        [...asked, ...vscode.errors].filter((each) => /127\.0\.0\.1:1\/|Content Security/.test(each)),
        [],
      );
    });

    it("lets a long message and a long result be read whole", async () => {
      await page
        .row("Pasted 1 ")
        .getByRole("button", { name: /^Show .* more characters/ })
        .click();
      await page.shows("the message", async () => (await page.text(".entry-text")) === numbered(300, "Pasted"));
      await toggle(page.row("Pasted 1 "));
      await toggle(page.row(COMMAND));
      await find(".skipped button").click();
      await page.shows("the result", async () => (await page.text(".entry-text")) === numbered(400, "Match"));
      await toggle(page.row(COMMAND));
    });

    it("finds a command with quotes, and a result by its file's name", async () => {
      for (const query of [COMMAND, "notes.txt"]) {
        await page.search(query);
        await page.shows(query, async () => (await page.text(".subject mark")) === query);
        await page.showsText(".filters", /^1 entry holds/);
      }
      await page.button("Close the search").click();
    });

    it("leads from a lost identifier to its place in the middle of a long result", async () => {
      await toggle(page.row("Compaction: older history"));
      await page.frame.getByText("What the summary lost").click();
      await page.button(LOST).click();
      const mark = page.row("notes.txt").locator("mark");
      assert.equal(await mark.innerText(), LOST);
      await feed.settle();
      await feed.shows(mark);
    });
  });

  describe(`of ${ROWS} rows`, () => {
    let rows;
    before(async () => (rows = await open("long.jsonl")));

    function assertInOrder() {
      const named = rows.map(({ text }) => Number(/Row (\d+)\./.exec(text)[1]));
      assert.deepEqual(
        named,
        rows.map((_, i) => rows[0].place + i),
      );
    }

    async function assertStillAfter(action) {
      const row = page.row(`Row ${rows[1].place}.`);
      const top = await feed.topOf(row);
      await action();
      await feed.assertStill(row, top);
      rows = await feed.settle();
    }

    /** Each turn of the wheel moves the rows by just as much, whatever is fetched meanwhile. */
    async function turnWheel(pixels, times) {
      for (let turn = 0; turn < times; turn++) {
        const before = rows;
        rows = await feed.wheel(pixels);
        assertInOrder();
        if (rows[0].place === 1 || rows.at(-1).place === ROWS) return;
        const kept = rows.find(({ place }) => before.some((row) => row.place === place));
        assert.ok(kept, `Rows were skipped after row ${before[0].place}.`);
        const moved = before.find(({ place }) => place === kept.place).top - kept.top;
        assert.ok(Math.abs(moved - pixels) <= 1, `Row ${kept.place} moved by ${moved} px.`);
      }
    }

    /** Drags the scroll bar's thumb through these shares of its track. */
    async function drag(shares) {
      const { mouse } = vscode.page;
      const { x, y, width, height } = await feed.element.boundingBox();
      const start = await feed.element.evaluate((it) => it.scrollTop / (it.scrollHeight - it.clientHeight));
      // The thumb is at its smallest, and the track can have a button at each end.
      const grip = y + THUMB_INSET + start * (height - 2 * THUMB_INSET);
      const track = async () => (await feed.element.boundingBox()).height - 2 * THUMB_INSET;
      const moveTo = async (share) => mouse.move(x + width - 5, grip + (share - start) * (await track()));
      await moveTo(start);
      await mouse.down();
      for (const [i, share] of shares.entries()) {
        const before = rows[0].place;
        await moveTo(share);
        await page.shows(`the thumb at ${share}`, async () => (rows = await feed.settle())[0].place !== before);
        assertInOrder();
        const { place } = rows[0];
        assert.equal(Math.sign(place - before), Math.sign(share - (shares[i - 1] ?? start)), `${before} to ${place}`);
        assert.ok(
          Math.abs(place / ROWS - Math.max(0, Math.min(1, share))) < 0.03,
          `Row ${place} at ${share} of the track.`,
        );
      }
      await assertStillAfter(() => mouse.up());
    }

    it("scrolls up from the end by wheel and down again, without a jump", async () => {
      assert.equal(rows.at(-1).place, ROWS);
      await turnWheel(-320, 18);
      assert.ok(rows[0].place < ROWS - 70);
      await turnWheel(320, 20);
      assert.equal(rows.at(-1).place, ROWS);
    });

    it("is dragged to any part, and scrolls on from there", async () => {
      rows = await feed.wheel(-1000);
      await drag([0.9, 0.7, 0.69, 0.68, 0.67, 0.3, 0.31, 0.32, 0.5]);
      await turnWheel(320, 10);
      await turnWheel(-320, 20);
    });

    it("never falls back while the wheel spins faster than rows come", async () => {
      for (const direction of [-1, 1]) {
        const stop = await feed.watchFirstRow();
        for (let turn = 0; turn < 20; turn++) await vscode.page.mouse.wheel(0, 600 * direction);
        const [{ place: from }] = rows;
        rows = await feed.settle();
        const places = [from, ...(await stop()), rows[0].place];
        assert.deepEqual(
          places,
          places.toSorted((a, b) => (a - b) * direction),
        );
        assert.ok(Math.abs(places.at(-1) - places[0]) > 100, `${places}`);
        assertInOrder();
      }
    });

    it("is paged by keyboard, entered with Tab where it is being read, and left with Esc", async () => {
      const keys = vscode.page.keyboard;
      await feed.element.focus();
      await assertStillAfter(() => keys.press("Tab"));
      await feed.shows(find(".feed button:focus"));
      // The row that has the focus is soon no longer drawn.
      for (let pages = 0; pages < 10; pages++) {
        const [{ place }] = rows;
        await keys.press("PageUp");
        await page.shows("the page above", async () => (rows = await feed.settle())[0].place < place);
        assertInOrder();
        assert.ok(rows.at(-1).place >= place - 1);
      }
      for (const key of ["Tab", "Tab", "Escape", "Shift+Tab"]) await keys.press(key);
      await find(".line-pointer:focus").waitFor();
    });

    it("reaches both ends by dragging, and the start by wheel", async () => {
      await drag([0.2, -0.03]);
      assert.equal(rows[0].place, 1);
      await drag([0.6, 1.05]);
      await feed.shows(page.row(`Row ${ROWS}.`));
      await turnWheel(-320, 3);
      await drag([0.02]);
      await turnWheel(-320, 40);
      assert.equal(rows[0].place, 1);
    });
  });

  it("stays at the end as the file grows while Follow is on, and holds still once it is off", async () => {
    await open("growing.jsonl");
    function growTo(count, from) {
      fs.appendFileSync(path.join(folder, "growing.jsonl"), jsonl(linesOf(turns(count)).slice(1 + 4 * from)));
      return page.showsText("[data-request]", new RegExp(`of ${count}\\b`));
    }
    assert.equal(await page.button("Follow").getAttribute("aria-pressed"), "true");
    for (const [count, from] of [
      [41, 40],
      [90, 41],
    ]) {
      await growTo(count, from);
      await feed.showsLine(2 * count);
      await feed.shows(page.row(`Row ${3 * count}.`));
    }
    await page.button("Follow").click();
    const top = await feed.topOf(page.row("Row 270."));
    await growTo(92, 90);
    await page.row("Row 276.").waitFor();
    await feed.assertStill(page.row("Row 270."), top);
    assert.equal(await page.request(), 180);
  });
});
