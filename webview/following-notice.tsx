import type { ReactElement } from "react";
import { t } from "../src/util/translate";
import { Icon, Link } from "./controls";
import { act } from "./state/host";
import { useStore } from "./state/store";

export const useHasFollowingNotice = (): boolean =>
  useStore(({ status }) => status?.phase === "open" && (status.hasSuccessor || status.notice !== null));

/** Why no new turns appear: the file is gone or locked, or the chat has moved to another session. */
export function FollowingNotice(): ReactElement | null {
  const status = useStore((state) => state.status);
  if (status?.phase !== "open" || !(status.hasSuccessor || status.notice)) return null;
  return (
    <p className="line" role="status">
      <Icon name="info" />
      {status.hasSuccessor ? (
        <span>
          {t("This session has ended, and its chat goes on in a new one.")}{" "}
          <Link onClick={() => act({ name: "openSuccessor" })}>{t("Open the current session")}</Link>
        </span>
      ) : (
        status.notice
      )}
    </p>
  );
}
