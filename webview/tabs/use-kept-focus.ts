import { useEffect, type RefObject } from "react";

/** Links and rows go away as they are used or scrolled past. Their focus then goes to the conversation, or its tab. */
export function useKeptFocus(tabs: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const element = tabs.current!;
    let focused: Node | null = null;
    const note = ({ target }: Event): void =>
      void (focused = element.contains(target as Node) ? (target as Node) : null);
    const observer = new MutationObserver(() => {
      if (!focused || focused.isConnected) return;
      focused = null;
      if (document.activeElement !== document.body || !document.hasFocus()) return;
      const heir = element.querySelector(".feed") ?? element.querySelector('[role="tab"][aria-selected="true"]');
      (heir as HTMLElement).focus({ preventScroll: true });
    });
    observer.observe(element, { childList: true, subtree: true });
    document.addEventListener("focusin", note);
    return () => {
      observer.disconnect();
      document.removeEventListener("focusin", note);
    };
  }, [tabs]);
}
