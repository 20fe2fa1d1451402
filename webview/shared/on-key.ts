import type { KeyboardEvent } from "react";

/** Handles a key in a text field. While an input method composes a word, as in Chinese, Enter and Esc are its own. */
export const onKey =
  (name: string, handle: () => void) =>
  ({ key, nativeEvent }: KeyboardEvent): void => {
    if (key === name && !nativeEvent.isComposing) handle();
  };
