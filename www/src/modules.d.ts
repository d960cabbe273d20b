// Modules that the build supplies. The two wasm ones are `www/ui` and `www/api`.

declare module "allocsim-ui" {
  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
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
    notify(message: string): void;
    progress(done: number): void;
    destroy(): void;
  }
}

declare module "allocsim-api" {
  export default function init(options: { module_or_path: WebAssembly.Module | BufferSource }): Promise<unknown>;
  export function analyze(input: Uint8Array, scenario: string | undefined): unknown;
  export function decode(bytes: Uint8Array): string;
  export class Workbench {
    read(id: number, name: string, bytes: Uint8Array, progress: (done: number) => void): void;
    forget(id: number): void;
    answer(ids: Uint32Array, scenario: string | undefined, query: unknown): unknown;
  }
}

/** `assets/site.ts` or `assets/inline.ts`. */
declare module "allocsim-assets" {
  export const { compile, startWorker, url }: typeof import("./assets/site");
}

declare module "allocsim-inline" {
  const assets: Record<"worker" | "ui" | "api" | "reference", string>;
  export default assets;
}

/** In base64. */
declare module "allocsim-api-wasm" {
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
