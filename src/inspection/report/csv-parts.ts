export type Cell = string | number | boolean | null | undefined;

export const dollars = (amount: number | null | undefined): Cell => amount && Number(amount.toFixed(6));

/** No cell can become a formula. */
export async function toCsv(rows: Cell[][]): Promise<string> {
  const { stringify } = await import("csv-stringify/sync");
  return stringify(rows, {
    bom: true,
    record_delimiter: "windows",
    escape_formulas: true,
    // Where the list separator is a semicolon, a spreadsheet would start a new cell after one.
    quoted_match: /;/,
  });
}
