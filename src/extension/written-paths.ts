/** The paths in a setting. VS Code hands over whatever was typed, and a blank one would stand for the whole workspace. */
export const pathsIn = (setting: unknown): string[] =>
  [setting].flat().filter((path): path is string => typeof path === "string" && path.trim() !== "");
