// The benchmark's table.

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const rows = [];
export const record = (what, value, unit, target) =>
  rows.push({
    what,
    measured: `${Number(value.toPrecision(3))} ${unit}`,
    target: target ? `${target} ${unit}` : "",
    met: target ? value <= target : "",
  });

export async function repeat(count, measure) {
  const values = [];
  for (let run = 0; run < count; run++) values.push(await measure(run));
  return values;
}
