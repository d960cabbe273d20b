// Unpacks the wasm module. Static hosts offer gzip at best, and LZMA is a fifth smaller. The smallest decoder on npm
// would take back 10 kB of that; this one, for the single set of options that the build uses, takes less than 1.

/** The build packs with `lc=4,lp=0,pb=0`: a literal depends on the top four bits of the byte before it. */
const LITERAL_CONTEXT_BITS = 4;
const HEADER_BYTES = 13;

const odds = (count: number): Uint16Array => new Uint16Array(count).fill(1024);

class RangeDecoder {
  #range = -1;
  #code = 0;
  #at = HEADER_BYTES + 1;

  constructor(readonly input: Uint8Array) {
    for (let count = 0; count < 4; count++) this.#code = (this.#code << 8) | input[this.#at++]!;
  }

  #refill(): void {
    if (this.#range >>> 24) return;
    this.#range <<= 8;
    this.#code = (this.#code << 8) | this.input[this.#at++]!;
  }

  /** One bit, by the odds at `index`, which then learn from it. */
  bit(table: Uint16Array, index: number): number {
    const chance = table[index]!;
    const bound = Math.imul(this.#range >>> 11, chance);
    const isOne = this.#code >>> 0 >= bound >>> 0;
    this.#range = isOne ? (this.#range - bound) | 0 : bound;
    if (isOne) this.#code = (this.#code - bound) | 0;
    table[index] = isOne ? chance - (chance >> 5) : chance + ((2048 - chance) >> 5);
    this.#refill();
    return isOne ? 1 : 0;
  }

  /** Bits with even odds. */
  direct(bits: number): number {
    let value = 0;
    while (bits--) {
      this.#range >>>= 1;
      const isOne = this.#code >>> 0 >= this.#range;
      if (isOne) this.#code = (this.#code - this.#range) | 0;
      value = (value << 1) | Number(isOne);
      this.#refill();
    }
    return value;
  }

  tree(table: Uint16Array, base: number, bits: number): number {
    let node = 1;
    while (node >> bits === 0) node = (node << 1) | this.bit(table, base + node);
    return node - (1 << bits);
  }

  reversedTree(table: Uint16Array, base: number, bits: number): number {
    const value = this.tree(table, base, bits);
    let reversed = 0;
    for (let bit = 0; bit < bits; bit++) reversed = (reversed << 1) | ((value >> bit) & 1);
    return reversed;
  }

  length(table: Uint16Array): number {
    if (!this.bit(table, 0)) return 2 + this.tree(table, 2, 3);
    return this.bit(table, 1) ? 18 + this.tree(table, 18, 8) : 10 + this.tree(table, 10, 3);
  }
}

/** `input` is a `.lzma` file whose header gives the unpacked size. */
export function unpack(input: Uint8Array): Uint8Array<ArrayBuffer> {
  if (input[0] !== LITERAL_CONTEXT_BITS) throw new Error("Its code arrived damaged.");
  const output = new Uint8Array(new DataView(input.buffer, input.byteOffset).getUint32(5, true));
  const decoder = new RangeDecoder(input);
  const [flags, literals, slots, near, align] = [
    odds(72),
    odds(0x300 << LITERAL_CONTEXT_BITS),
    odds(256),
    odds(128),
    odds(16),
  ];
  const [newLengths, repeatLengths] = [odds(274), odds(274)];
  const distances = [0, 0, 0, 0];
  let [at, state] = [0, 0];
  const flag = (which: number): number => decoder.bit(flags, which * 12 + state);

  function literal(): number {
    const base = 0x300 * ((output[at - 1] ?? 0) >> (8 - LITERAL_CONTEXT_BITS));
    // Right after a match, the byte that would have continued it is a hint, until a bit differs from it.
    let [node, hint, hinted] = [1, output[at - distances[0]! - 1] ?? 0, state < 7 ? 0 : 0x100];
    while (node < 0x100) {
      hint <<= 1;
      const bit = decoder.bit(literals, base + hinted + (hint & hinted) + node);
      hinted &= bit ? hint : ~hint;
      node = (node << 1) | bit;
    }
    return node;
  }

  function distance(length: number): number {
    const slot = decoder.tree(slots, Math.min(length - 2, 3) << 6, 6);
    if (slot < 4) return slot;
    const bits = (slot >> 1) - 1;
    const start = (2 | (slot & 1)) << bits;
    if (slot < 14) return start + decoder.reversedTree(near, start - slot, bits);
    return start + (decoder.direct(bits - 4) << 4) + decoder.reversedTree(align, 0, 4);
  }

  while (at < output.length) {
    if (!flag(0)) {
      output[at] = literal();
      at++;
      state = state < 4 ? 0 : state - (state < 10 ? 3 : 6);
      continue;
    }
    let length = 1;
    if (flag(1)) {
      const rank = flag(2) && (flag(3) ? 2 + flag(4) : 1);
      if (rank || flag(5)) length = decoder.length(repeatLengths);
      distances.unshift(...distances.splice(rank, 1));
      state = state >= 7 ? 11 : length === 1 ? 9 : 8;
    } else {
      length = decoder.length(newLengths);
      distances.pop();
      distances.unshift(distance(length));
      state = state < 7 ? 7 : 10;
    }
    for (const end = at + length; at < end; at++) output[at] = output[at - distances[0]! - 1]!;
  }
  return output;
}
