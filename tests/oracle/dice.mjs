// Random choices that are the same for the same seed.
import { createHash } from "node:crypto";

export function seededDice(seed) {
  let draws = 0;
  const random = () => createHash("sha256").update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
  const below = (count) => Math.floor(random() * count);
  return {
    random,
    below,
    pick: (...values) => values[below(values.length)],
    chance: (odds) => random() < odds,
    maybe: (odds, make) => (random() < odds ? make() : undefined),
    some: (least, most, make) => Array.from({ length: least + below(most - least + 1) }, (_, at) => make(at)),
    /** One of the values of `[weight, value]` pairs. */
    weighted(pairs) {
      let left = random() * pairs.reduce((sum, [weight]) => sum + weight, 0);
      return pairs.find(([weight]) => (left -= weight) < 0)[1];
    },
  };
}
