// The README for the extension's page, where VS Code shows no image and follows no link that lacks a web address.
import { readFileSync, writeFileSync } from "node:fs";

const page = readFileSync("README.md", "utf8")
  .replace(/^!\[.*\]\((?!https:).*\)\s+/gm, "")
  .replace(/\[([^\]]+)\]\((?!https:)([^)]+)\)/g, "$1 (`$2`)");
writeFileSync("dist/README.md", page);
