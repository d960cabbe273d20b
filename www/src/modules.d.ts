// Modules that the build supplies. The first is `www/ui` and `www/api`, linked into one wasm module.

declare module "allocsim-wasm" {
  export default function init(options: {
    module_or_path: WebAssembly.Module | BufferSource;
  }): Promise<{ memory: WebAssembly.Memory }>;
  export function mount(root: Element, host: import("./host").Host): Mounted;
  export interface Mounted {
    load(
      files: import("./engine").InputFile[],
      scenario: string | undefined,
      view: string | undefined,
      own: boolean,
    ): void;
    configure(page: boolean, readOnly: boolean, editor: boolean): void;
    show(view: string): void;
    notify(message: string | undefined): void;
    progress(done: number): void;
    destroy(): void;
  }

  export function analyze(input: Uint8Array, scenario: string | undefined): import("./values").RawReport;
  export function decode(bytes: Uint8Array): string;
  export function complete(before: string): string[];
  /** A text is the reason why it cannot be opened. */
  export type Opened = string | { files: [string, string][]; scenario: string | null; view: string | null };
  export function openLink(fragment: string): Opened;
  export function openDraft(json: string): Opened;
  export class Workbench {
    read(id: number, name: string, bytes: Uint8Array, progress: (done: number) => void): void;
    forget(id: number): void;
    answer(ids: Uint32Array, scenario: string | undefined, query: Uint8Array): [Uint8Array, unknown];
    draft(ids: Uint32Array, scenario: string | undefined, view: string | undefined): string;
  }
}

/** `assets/site.ts` or `assets/inline.ts`. */
declare module "allocsim-assets" {
  export const { fetchWasm, startWorker, url }: typeof import("./assets/site");
}

declare module "allocsim-inline" {
  const assets: Record<"worker" | "wasm" | "reference", string>;
  export default assets;
}

/** Packed, and in base64. */
declare module "allocsim-wasm-bytes" {
  const bytes: string;
  export default bytes;
}

declare module "*.css" {
  const text: string;
  export default text;
}

declare module "*.yaml" {
  const text: string;
  export default text;
}
