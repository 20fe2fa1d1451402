import { useMemo, useSyncExternalStore } from "react";

export function useMedia(query: string): boolean {
  const [media, subscribe] = useMemo(() => {
    const list = matchMedia(query);
    const listen = (onChange: () => void): (() => void) => {
      list.addEventListener("change", onChange);
      return () => list.removeEventListener("change", onChange);
    };
    return [list, listen] as const;
  }, [query]);
  return useSyncExternalStore(subscribe, () => media.matches);
}
