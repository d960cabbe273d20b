// One answer, drawn by the components and the simulator that a browser would run.
import { analyze, ElementWorker, initSync, reportIn, PageHandle } from "allocsim-wasm";
import { readFileSync } from "node:fs";
import type { Diagnostic } from "../module/report";
import { type Embedded, load, settled } from "../src/embedded";
import { makePrintable } from "../src/printable";
import { toReport } from "../src/values";
import { WASM } from "./assets";

initSync({ module: readFileSync(WASM) });

export interface Input {
  embedded: Embedded;
  /** The full page takes no text: it opens on its first example. */
  isPage: boolean;
  text: string;
  baseline?: string;
  /** The address of one of allocsim's own pages, or `""`. */
  url: (page: string) => string;
}

export interface Drawing {
  root: HTMLElement;
  diagnostics: Diagnostic[];
  /** What the attributes ask for in vain. */
  mistakes: string[];
  readsClock: boolean;
}

/** What `www/ui/src/host.rs` asks of its host while nobody touches the page. */
class StillHost {
  readonly #worker = new ElementWorker();
  readonly isLive = false;
  diagnostics: Diagnostic[] = [];

  constructor(readonly url: Input["url"]) {}

  ask(request: Uint8Array, texts: Uint8Array[]): Promise<Uint8Array> {
    return Promise.resolve(this.#worker.answer(request, texts, () => undefined));
  }

  announce(reply: Uint8Array, listing: Uint8Array): void {
    this.diagnostics = toReport(reportIn(reply, listing)).diagnostics;
  }

  /** CodeMirror needs a browser, so its stand-in stays. */
  editor(): Promise<never> {
    return new Promise(() => undefined);
  }

  close(): void {
    this.#worker.free();
  }
}

export const diagnosticsOf = (text: string, seconds: number): Diagnostic[] =>
  toReport(analyze(new TextEncoder().encode(text), undefined, seconds)).diagnostics;

/** `use` gets the drawing, which is taken apart afterwards. The time is in seconds since 1970. */
export async function draw<T>(input: Input, seconds: number, use: (drawing: Drawing) => T): Promise<T> {
  const { embedded, isPage, text, baseline, url } = input;
  // The wasm module reads its clock here.
  Date.now = (): number => seconds * 1000;
  const [root, host] = [document.createElement("div"), new StillHost(url)];
  const simulator = new PageHandle(isPage, embedded.isReadOnly, embedded.showsEditor);
  simulator.connect(root, host);
  if (!isPage) load(simulator, embedded, text, baseline);
  await settled(simulator);
  makePrintable(root);
  const result = use({
    root,
    diagnostics: host.diagnostics,
    mistakes: simulator.mistakes(),
    readsClock: simulator.readsClock(),
  });
  simulator.disconnect();
  simulator.free();
  return result;
}
