// What the build has named its files. All but `embed.js` and the pages carry a hash, so no cache can mix two builds.

/** The files behind the element's links. One that is left out is not linked to. */
export type Pages = Partial<Record<string, string>>;

export interface Names {
  wasm: string;
  worker: string;
  live: string;
  pages: Pages;
}
