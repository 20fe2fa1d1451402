import type { ReactElement } from "react";
import { t } from "../src/util/translate";
import "./glimpse.css";
import { formatTime } from "./shared/dates";
import { useStore } from "./state/store";

/** What a large session's two ends say, shown while the rest is read and replayed. */
export function Glimpse(): ReactElement | null {
  const glimpse = useStore((state) => state.glimpse);
  if (!glimpse) return null;
  const { name, startedAt, lastAt, model, messages } = glimpse;
  const days = [...new Set([startedAt, lastAt].map((time) => formatTime(time, "date")).filter(Boolean))];
  const facts = [days.join(" – "), model].filter(Boolean).join(" · ");
  if (!name && !facts) return null;
  return (
    <div className="glimpse">
      {name && <h2>{name}</h2>}
      {facts && <p className="glimpse-note">{facts}</p>}
      {messages.length > 0 && <h3>{t("The last messages, as stored")}</h3>}
      {messages.map(({ role, text, at }, place) => (
        <div key={place} className={`glimpse-message ${role === "user" ? "glimpse-prompt" : ""}`}>
          <p className="glimpse-note">
            {role === "user" ? t("User") : t("Agent")} {formatTime(at, "minute")}
          </p>
          <p>{text}</p>
        </div>
      ))}
    </div>
  );
}
