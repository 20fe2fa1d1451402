import type { Inspection, View } from "./inspection";
import type { Track } from "./track";
import type { Understood } from "./typed";

/** What a question is asked about. */
export interface Scene {
  inspection: Inspection;
  view: View;
  track: Track;
  errors: Understood["errors"];
}
