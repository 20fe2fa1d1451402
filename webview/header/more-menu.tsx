import type { ReactElement } from "react";
import type { Overview } from "../../src/inspection/answers";
import { t } from "../../src/util/translate";
import { Menu, type MenuItem } from "../controls/popover";
import { formatTime } from "../shared/dates";
import { run } from "../state/actions";
import { act } from "../state/host";
import { setState, useStore } from "../state/store";

export function MoreMenu({ overview }: { overview: Overview }): ReactElement {
  const { branches, sessions, dearestRequest } = overview;
  const canOpenAsText = useStore(({ status }) => status?.phase === "open" && status.canOpenAsText);
  // A branch that has grown ends at another leaf than the one that was chosen.
  const chosen = useStore(({ branch }) =>
    branch === null || branches.some(({ leaf }) => leaf === branch) ? branch : overview.branch,
  );
  const actions: (MenuItem | false)[] = [
    {
      label: t("Copy report"),
      title: t("Markdown for a bug report: figures and findings, with no message text"),
      run: () => run("copyReport"),
    },
    { label: t("Export CSV"), run: () => run("exportCsv") },
    canOpenAsText && { label: t("Open as text"), run: () => act({ name: "reopenAsText" }) },
    dearestRequest !== null && { label: t("Go to the most expensive request"), run: () => run("dearestRequest") },
  ];
  const branchChoices = branches.length > 0 ? [{ leaf: null, label: t("All branches") }, ...branches] : [];
  return (
    <Menu
      id="more-actions"
      label={t("More actions")}
      groups={[
        { items: actions.filter((item) => item !== false) },
        {
          title: t("Branch"),
          items: branchChoices.map(({ leaf, label }) => ({
            label,
            checked: leaf === chosen,
            run: () => setState({ branch: leaf, request: null, range: null }),
          })),
        },
        {
          title: t("Other sessions in this file"),
          items: sessions.map(({ id, label, updatedAt }) => ({
            label: `${formatTime(updatedAt, "full")} ${label}`,
            run: () => act({ name: "openSession", session: id }),
          })),
        },
      ]}
    />
  );
}
