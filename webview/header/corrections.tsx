import type { ReactElement } from "react";
import type { Overview } from "../../src/inspection/answers";
import { readCorrectionKey } from "../../src/inspection/protocol";
import { t } from "../../src/util/translate";
import { IconButton, Link } from "../controls";
import { assume } from "../state/actions";
import { without } from "../state/corrections";
import { useStore } from "../state/store";
import { scopeLabel } from "./stretches";

/** Every saved correction, whichever requests the fields show. */
export function Corrections({ overview }: { overview: Overview }): ReactElement | null {
  const inputs = useStore((state) => state.assume);
  if (Object.keys(inputs).length === 0) return null;
  return (
    <div className="corrections">
      <div className="toolbar">
        <h3>{t("Your corrections")}</h3>
        <Link onClick={() => assume({})}>{t("Forget corrections")}</Link>
      </div>
      <ul>
        {Object.entries(inputs).map(([key, text]) => {
          const { name, ...scope } = readCorrectionKey(key);
          return (
            <li key={key} className="toolbar">
              <code>{`${name} = ${text || t("Not set")}`}</code>
              <span className="muted">{scopeLabel(scope)}</span>
              <IconButton
                icon="discard"
                label={t("Take back {0} ({1})", name, scopeLabel(scope))}
                onClick={() => assume(without(inputs, key))}
              />
              {key in overview.refusedCorrections && (
                <span className="muted">{t("Not in force: {0}", overview.refusedCorrections[key])}</span>
              )}
            </li>
          );
        })}
      </ul>
    </div>
  );
}
