module.exports = {
  require: ["tsx", "./test/support/state-home.ts"],
  timeout: 20000,
  reporter: "dot",
  // Only the lack of node:sqlite excuses a test, and Node 22 has it.
  "forbid-pending": parseInt(process.versions.node) >= 22,
};
