import { setImmediate } from "node:timers/promises";

/** Lets waiting questions be answered in the middle of a long job. */
export const pause = (): Promise<void> => setImmediate();
