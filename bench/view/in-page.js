/* global window, document, MutationObserver, CanvasRenderingContext2D, requestAnimationFrame */
// Runs in every frame of VS Code's window. Times are on the clock that all frames and processes share.
(() => {
  const now = () => performance.timeOrigin + performance.now();
  const find = (selector) => document.querySelector(selector);
  const textOf = (selector) => find(selector)?.textContent ?? "";
  const isBusy = () => find(".page[aria-busy=true]") !== null;
  const isFeedBusy = () => find("[role=feed][aria-busy=false]") === null;
  const waiting = new Set();
  const check = () => waiting.forEach((look) => look());

  let searching = false;
  let drawings = 0;
  const { fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (...args) {
    drawings++;
    queueMicrotask(check);
    return fillText.apply(this, args);
  };

  /** The scroll position, once the middle of the conversation is drawn. */
  function rowInMiddle() {
    const feed = find("[role=feed]");
    const { x, y, width, height } = feed.getBoundingClientRect();
    return document.elementFromPoint(x + width / 2, y + height / 2).closest("article") && feed.scrollTop;
  }

  /** A result is shown once its reading is truthy and differs from that at the time of the input. */
  const READINGS = {
    step: () => !isFeedBusy() && find("[data-request]").dataset.request,
    hover: () => textOf(".tooltip strong"),
    zoom: () => drawings,
    scroll: rowInMiddle,
    preview: () => !isFeedBusy() && drawings,
    firstHit: () => /^[1-9].* found /.test(textOf(".filters")),
    allHits() {
      const count = textOf(".filters");
      // The count of the list from before the search stays until the first answer.
      searching = count.includes(" found ") || (searching && count.includes(" this text"));
      return searching && count.includes(" this text");
    },
    growth: () => find("[role=slider]").ariaValueMax,
    sessions: () =>
      [...document.querySelectorAll(".pane-body .monaco-list-row")].some((row) =>
        /1,000 sessions/.test(row.textContent),
      ),
  };

  /** Resolves after the next frame is painted, with that time, and with how long the frame was waited for. */
  function painted() {
    const changedAt = now();
    return new Promise((resolve) =>
      requestAnimationFrame(() => {
        const idle = now() - changedAt;
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve({ at: now(), idle });
        port2.postMessage(null);
      }),
    );
  }

  const bench = (window.bench = { inputAt: 0, usableAt: 0, glimpsedAt: 0, results: {} });

  /** Notes the time of the next event of a type, or of the last of several, and then calls back. */
  bench.onInput = (type, count = 1, then = () => {}) =>
    window.addEventListener(
      type,
      function listener(event) {
        // The toolkit's fields send their events again.
        if (!event.isTrusted || --count > 0) return;
        window.removeEventListener(type, listener, true);
        bench.inputAt = performance.timeOrigin + event.timeStamp;
        then();
      },
      true,
    );

  bench.expect = (name, type, count) => {
    // VS Code rewrites a webview's document, which drops the listeners that were added before.
    window.addEventListener("scroll", check, true);
    let before = READINGS[name]();
    let started = !type;
    if (type) {
      bench.onInput(type, count, () => {
        started = true;
        if (count > 1) before = READINGS[name]();
        // The browser can scroll before it reports the wheel.
        if (name === "scroll") check();
      });
    }
    bench.results[name] = new Promise((resolve) => {
      const observer = new MutationObserver(check);
      observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
      waiting.add(function look() {
        const reading = READINGS[name]();
        if (!started || !reading || reading === before || isBusy()) return;
        waiting.delete(look);
        observer.disconnect();
        resolve(painted().then((frame) => ({ ...frame, inputAt: bench.inputAt })));
      });
    });
  };

  if (window.parent === window.top) return;
  let hasGlimpse = false;
  const poll = setInterval(() => {
    const isShown = window.frameElement?.id === "active-frame";
    if (isShown && !hasGlimpse && find(".glimpse-message")) {
      hasGlimpse = true;
      void painted().then(({ at }) => (bench.glimpsedAt = at));
    }
    if (!isShown || drawings === 0 || !find("[data-request]") || isFeedBusy() || isBusy()) return;
    clearInterval(poll);
    void painted().then(({ at }) => (bench.usableAt = at));
  }, 5);
})();
