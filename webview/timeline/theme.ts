import { useEffect, useState } from "react";
import { LANES } from "../../src/inspection/answers";

const NAMES = [...LANES, "sent", "removed", "cost", "miss", "round"] as const;

export interface Theme {
  colors: Record<(typeof NAMES)[number] | "text" | "muted" | "grid" | "background", string>;
  font: string;
  pixelRatio: number;
}

function readTheme(): Theme {
  const style = getComputedStyle(document.body);
  const read = (name: string): string => style.getPropertyValue(name);
  const marks = Object.fromEntries(NAMES.map((name) => [name, read(`--color-${name}`)])) as Record<
    (typeof NAMES)[number],
    string
  >;
  return {
    colors: {
      ...marks,
      text: read("--vscode-foreground"),
      muted: read("--muted"),
      grid: read("--color-overhead"),
      background: read("--page-background"),
    },
    font: `11px ${style.fontFamily}`,
    pixelRatio: window.devicePixelRatio,
  };
}

/** What a canvas cannot take from CSS, read again when the theme or the screen's density changes. */
export function useTheme(): Theme {
  const [theme, setTheme] = useState(readTheme);
  useEffect(() => {
    const update = (): void => setTheme(readTheme());
    const observer = new MutationObserver(update);
    observer.observe(document.documentElement, { attributeFilter: ["style"] });
    observer.observe(document.body, { attributeFilter: ["class"] });
    const density = matchMedia(`(resolution: ${theme.pixelRatio}dppx)`);
    density.addEventListener("change", update);
    return () => {
      observer.disconnect();
      density.removeEventListener("change", update);
    };
  }, [theme.pixelRatio]);
  return theme;
}
