/** Remembers a result for as long as the object that it was worked out from lives. */
export function remembered<Source extends object, Result>(
  work: (source: Source) => Result,
): (source: Source) => Result {
  const results = new WeakMap<Source, Result>();
  return (source) => {
    if (!results.has(source)) results.set(source, work(source));
    return results.get(source)!;
  };
}
