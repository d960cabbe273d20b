// The running simulator of one element. It is a script of its own, which a rendered answer does without until touched.
import { PageHandle } from "allocsim-wasm";
import { type Embedded, load, settled } from "./embedded";
import { prepare } from "./engine";
import type { Holder } from "./holder";
import { Host } from "./host";
import { keepPrintable } from "./printable";
import type { Sleeper } from "./rendered/sleeper";
import { takeOver } from "./rendered/take-over";
import { keepSteady } from "./steady";
import { messageOf, readText } from "./values";
import { load as loadWasm } from "./wasm";

export async function start(): Promise<void> {
  prepare();
  await loadWasm();
}

async function fetchText(address: string | undefined): Promise<string | undefined> {
  if (address === undefined) return undefined;
  try {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return await readText(await response.blob());
  } catch (error) {
    throw new Error(`\`${address}\` could not be loaded: ${messageOf(error)}.`, { cause: error });
  }
}

export class Live {
  readonly simulator: PageHandle;
  /** The latest load. It comes to the reason why a file is missing, if one is. */
  #loading: Promise<string | undefined> = Promise.resolve(undefined);

  /** `embedded` reads the element as it is by then. */
  constructor(
    readonly element: HTMLElement,
    readonly holder: Holder,
    readonly embedded: () => Embedded,
  ) {
    const { isReadOnly, showsEditor } = embedded();
    this.simulator = new PageHandle(element.getAttribute("page") === "", isReadOnly, showsEditor);
  }

  /** Takes in what the author gave. A slow fetch cannot undo a later load. */
  load(): void {
    const { src, baseline } = this.embedded();
    const show = (texts: (string | undefined)[], problem?: string): string | undefined => {
      if (loading !== this.#loading) return undefined;
      load(this.simulator, this.embedded(), ...texts);
      if (problem) this.simulator.notify(problem);
      return problem;
    };
    const loading: Promise<string | undefined> = Promise.all([fetchText(src), fetchText(baseline)]).then(
      show,
      (error: unknown) => show([], messageOf(error)),
    );
    this.#loading = loading;
  }

  /** Waits until the latest load is answered and drawn. Gives the reason why there is no answer, if there is none. */
  async answered(): Promise<string | undefined> {
    const loading = this.#loading;
    const problem = await loading;
    await settled(this.simulator);
    return loading === this.#loading ? (problem ?? this.simulator.failure()) : this.answered();
  }

  /** Draws out of sight. The function that it gives shows the drawing, in place of any rendered answer. */
  connect(reset: () => void): (sleeper?: Sleeper) => Promise<void> {
    const root = Object.assign(document.createElement("div"), { className: "root" });
    let markShown: () => void;
    const shown = new Promise<void>((resolve) => (markShown = resolve));
    keepSteady(root);
    keepPrintable(root);
    this.simulator.connect(root, new Host(this.element, root, reset, shown));
    return async (sleeper) => {
      if (sleeper) await takeOver(sleeper, root, () => settled(this.simulator));
      this.holder.show(root);
      markShown();
    };
  }
}
