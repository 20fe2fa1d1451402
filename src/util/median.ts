/** The lower of two middle values. Null if there are none. */
export function median(values: readonly number[]): number | null {
  return values.length === 0 ? null : Float64Array.from(values).sort()[(values.length - 1) >> 1];
}
