import type { ReactElement, ReactNode } from "react";

export interface ShareRow {
  key: string;
  name: ReactNode;
  /** From 0 to 1. */
  share: number;
  mark: string;
  figures: string[];
}

/** A table whose rows have a bar for their share. */
export function ShareTable({ title, heads, rows }: { title: string; heads: string[]; rows: ShareRow[] }): ReactElement {
  return (
    <table className="share-table">
      <thead>
        <tr>
          <th scope="col" colSpan={2}>
            {title}
          </th>
          {heads.map((head) => (
            <th key={head} scope="col" className="number">
              {head}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ key, name, share, mark, figures }) => (
          <tr key={key}>
            <th scope="row">{name}</th>
            <td className="share">
              <span className={`bar mark-${mark}`} style={{ width: `${Math.max(0, Math.min(1, share)) * 100}%` }} />
            </td>
            {figures.map((figure, i) => (
              <td key={i} className="number">
                {figure}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
