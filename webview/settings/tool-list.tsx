import { useState, type ReactElement } from "react";
import type { Field, Overview, ToolChoice } from "../../src/inspection/answers";
import type { SettingInputs } from "../../src/inspection/protocol";
import { formatCompact, formatPercent } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Checkbox, IconButton, Link, TextField } from "../controls";
import { onKey } from "../shared/on-key";
import { useStore } from "../state/store";
import type { Edit } from "./edits";
import { adding, dropping, includes, isTicked, readList, splitNames, toggled, type ToolRules } from "./tool-rules";

const SHOWN_AT_FIRST = 5;
const PATTERN_FIELD = "set-tool-pattern";

function rulesIn(fields: Field[], inputs: SettingInputs = {}): ToolRules {
  const list = (key: string): string[] => readList(inputs[key] ?? fields.find(({ name }) => name === key)?.value ?? "");
  return { allow: list("tools.allow"), deny: list("tools.deny") };
}

interface Props {
  overview: Overview;
  fields: Field[];
  onEdit: Edit;
}

/** The one control for `tools.allow` and `tools.deny`: a tick for each tool, and the rules that no tick shows. */
export function ToolList({ overview: { tools, assumed, pruner }, fields, onEdit }: Props): ReactElement {
  const inputs = useStore((state) => state.set);
  const [showsAll, setShowsAll] = useState(false);
  const [asRan, rules] = [rulesIn(assumed), rulesIn(fields, inputs)];
  const isOff = pruner === "off";
  const isChanged = "tools.allow" in inputs || "tools.deny" in inputs;
  const shown = tools.slice(0, showsAll ? undefined : SHOWN_AT_FIRST);
  const shownNames = shown.map(({ name }) => name);
  function change(next: ToolRules): void {
    const lists = (["allow", "deny"] as const).filter((list) => String(next[list]) !== String(rules[list]));
    onEdit(Object.fromEntries(lists.map((list) => [`tools.${list}`, JSON.stringify(next[list])])));
  }
  const chips = (list: keyof ToolRules, title: string, names: string[]): ReactElement | false =>
    names.length > 0 && (
      <Chips
        title={title}
        names={names}
        onRemove={(name) => change({ ...rules, [list]: dropping(rules[list], name) })}
      />
    );
  const title = t("Tools that may be pruned");
  return (
    <div className={isChanged ? "field changed tool-list" : "field tool-list"} role="group" aria-label={title}>
      <div className="field-head">
        {title}
        {isChanged ? (
          <IconButton
            icon="discard"
            label={t("Reset {0}", title)}
            onClick={() => onEdit({ "tools.allow": null, "tools.deny": null })}
          />
        ) : (
          <span className="field-note">{isOff ? t("once pruning is on") : t("share of results")}</span>
        )}
      </div>
      {shown.map((tool) => (
        <ToolRow
          key={tool.name}
          tool={tool}
          ticked={isTicked(rules, tool)}
          disabled={isOff || tool.isDeniedByPattern}
          onToggle={() => change(toggled(rules, asRan, tool))}
        />
      ))}
      {shown.length < tools.length && (
        <Link onClick={() => setShowsAll(true)}>{t("Show all {0} tools", tools.length)}</Link>
      )}
      {chips("allow", t("Only"), rules.allow)}
      {chips(
        "deny",
        t("Never"),
        rules.deny.filter((name) => !includes(shownNames, name)),
      )}
      {!isOff && <NewRule onAdd={(list, names) => change({ ...rules, [list]: names.reduce(adding, rules[list]) })} />}
    </div>
  );
}

interface RowProps {
  tool: ToolChoice;
  ticked: boolean;
  disabled: boolean;
  onToggle(): void;
}

function ToolRow({
  tool: { name, share, tokens, isDeniedByPattern },
  ticked,
  disabled,
  onToggle,
}: RowProps): ReactElement {
  return (
    <div
      className="tool-row"
      title={isDeniedByPattern ? t("A pattern below decides this.") : t("{0} tokens of results", formatCompact(tokens))}
    >
      <Checkbox
        label={name || t("(no name)")}
        value={ticked}
        disabled={disabled}
        onChange={(on) => on !== ticked && onToggle()}
      />
      <span>
        <span className="bar mark-sent" style={{ width: `${share * 100}%` }} />
      </span>
      <span className="number">{formatPercent(share)}</span>
    </div>
  );
}

function Chips({
  title,
  names,
  onRemove,
}: {
  title: string;
  names: string[];
  onRemove(name: string): void;
}): ReactElement {
  function remove(name: string): void {
    onRemove(name);
    document.getElementById(PATTERN_FIELD)?.focus();
  }
  return (
    <div className="toolbar tool-rules" role="group" aria-label={title}>
      <span className="muted">{title}</span>
      {names.map((name, i) => (
        <span key={i} className="tool-rule">
          {name}
          <IconButton icon="close" label={t("Remove {0}", name)} onClick={() => remove(name)} />
        </span>
      ))}
    </div>
  );
}

/** Enter adds what was typed to the tools that are never pruned. */
function NewRule({ onAdd }: { onAdd(list: keyof ToolRules, names: string[]): void }): ReactElement {
  const [text, setText] = useState("");
  const names = splitNames(text);
  function add(list: keyof ToolRules): void {
    onAdd(list, names);
    setText("");
    document.getElementById(PATTERN_FIELD)?.focus();
  }
  return (
    <>
      <div className="field" onKeyDown={onKey("Enter", () => add("deny"))}>
        <TextField
          id={PATTERN_FIELD}
          label={t("A tool's name or pattern")}
          placeholder={t("Add a name or pattern, like web_*")}
          value={text}
          onChange={setText}
        />
      </div>
      {names.length > 0 && (
        <div className="toolbar">
          <Link onClick={() => add("deny")}>{t("Never prune these tools")}</Link>
          <Link onClick={() => add("allow")}>{t("Prune only these tools")}</Link>
        </div>
      )}
    </>
  );
}
