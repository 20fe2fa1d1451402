import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

function noticeOf(folder) {
  const read = (name) => readFileSync(join(folder, name), "utf8").trim();
  const { name, version, license, author } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copyright)/i.test(file));
  if (!license && texts.length === 0) throw new Error(`${name} is bundled, but states no licence.`);
  const credit = [license, author?.name ?? author].filter(Boolean).join(", ");
  return [`${name} ${version} (${credit})`, ...texts.map(read)].join("\n\n");
}

/** The licences of the packages that esbuild put into these bundles. */
export function noticesFor(metafiles) {
  const inputs = metafiles.flatMap(({ outputs }) =>
    Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs)),
  );
  const folders = new Set(inputs.flatMap((input) => PACKAGE_FOLDER.exec(input) ?? []));
  const notices = [...folders].sort().map(noticeOf);
  return `${["Prunescope includes the following software.", ...notices].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
