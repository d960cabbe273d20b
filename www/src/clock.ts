/** In seconds since 1970. Under Node, `SOURCE_DATE_EPOCH` stands in for the clock. */
export function now(): number {
  const { process } = globalThis as { process?: { env?: Record<string, string | undefined> } };
  const given = process?.env?.SOURCE_DATE_EPOCH;
  if (!given) return Date.now() / 1000;
  if (!/^\d{1,10}$/.test(given)) throw new RangeError("SOURCE_DATE_EPOCH must be seconds since 1970");
  return Number(given);
}
