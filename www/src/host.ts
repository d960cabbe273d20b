// The browser, as the Yew side sees it. `www/ui/src/host.rs` declares the same methods.
import { url } from "allocsim-assets";
import { complete, type Mounted, mount, reportIn } from "allocsim-wasm";
import type { Report } from "../module/report";
import type { Editor } from "./editor";
import { ask, forget, type InputFile, inputFile, type Query } from "./engine";
import type { Library } from "./library";
import { toSvg } from "./svg";
import { readText, toJson, toReport } from "./values";

export interface Input {
  files: InputFile[];
  scenario?: string;
  view?: string;
}

/** Below this size, reading is over before a progress bar could be seen. */
const PROGRESS_CHARACTERS = 500_000;

const BRIEF_MS = 4000;

export class Host {
  readonly app: Mounted;
  input: Input = { files: [] };
  /** Only the full page has one. */
  library?: Library;
  #report?: () => Report;
  /** Files that the worker may hold for this element. */
  #sent = new Set<InputFile>();
  #destroyed = false;
  #fading?: number;

  constructor(
    readonly element: HTMLElement,
    readonly root: HTMLElement,
    readonly reset: () => void,
  ) {
    this.app = mount(root, this);
  }

  load(input: Input, own: boolean): void {
    if (this.#destroyed) return;
    this.input = input;
    this.app.load(input.files, input.scenario, input.view, own);
  }

  /** A brief message goes away by itself. */
  notify(message: string | undefined, brief = false): void {
    clearTimeout(this.#fading);
    if (brief) this.#fading = window.setTimeout(() => this.notify(undefined), BRIEF_MS);
    if (!this.#destroyed) this.app.notify(message);
  }

  destroy(): void {
    this.#destroyed = true;
    this.library?.close();
    this.app.destroy();
    this.#sent.forEach(forget);
  }

  readonly file = inputFile;

  async open(file: File): Promise<InputFile> {
    return inputFile(file.name, await readText(file));
  }

  async ask(files: InputFile[], scenario: string | undefined, query: Query): Promise<unknown> {
    const isLong = files.some((file) => file.text.length > PROGRESS_CHARACTERS);
    const reply = await ask(files, scenario, query, (done) => isLong && !this.#destroyed && this.app.progress(done));
    for (const file of files) {
      if (this.#destroyed) forget(file);
      else this.#sent.add(file);
    }
    return reply;
  }

  changed(
    files: InputFile[],
    kept: InputFile[],
    scenario: string | undefined,
    view: string | undefined,
    own: boolean,
  ): void {
    const { input } = this;
    const isSame = files.length === input.files.length && files.every((file, at) => file === input.files[at]);
    this.input = { files, scenario, view };
    for (const file of this.#sent) {
      if (!files.includes(file) && !kept.includes(file) && this.#sent.delete(file)) forget(file);
    }
    if (own && !(isSame && scenario === input.scenario && view === input.view)) this.library?.save(this.input);
  }

  /** The event waits for the view, so that a listener finds the element drawn. Its `detail` is made when first read. */
  reported(reply: Uint8Array, listing: Uint8Array): void {
    let report: Report | undefined;
    const get = (this.#report = () => (report ??= toReport(reportIn(reply, listing))));
    const event = new CustomEvent("report", { bubbles: true, composed: true });
    setTimeout(() => this.element.dispatchEvent(Object.defineProperty(event, "detail", { get })));
  }

  rendered(): void {
    for (const select of this.root.querySelectorAll("select")) {
      const chosen = Number(select.dataset.chosen);
      if (select.selectedIndex !== chosen) select.selectedIndex = chosen;
    }
  }

  async editor(parent: Element, typed: (text: string) => void, fix: (finding: number) => void): Promise<Editor> {
    const { Editor } = await import("./editor");

    return new Editor(parent, { typed, fix, complete });
  }

  delay(milliseconds: number): Promise<void> {
    return new Promise((resolve) => setTimeout(resolve, milliseconds));
  }

  menu(): string[] {
    return this.library?.menu().flat() ?? [];
  }

  chosen(): string {
    return this.library?.chosen ?? "";
  }

  choose(id: string): void {
    this.library?.choose(id);
  }

  toggleTheme(): void {
    const theme = this.element.getAttribute("theme");
    const isDark = theme === "dark" || (theme !== "light" && matchMedia("(prefers-color-scheme: dark)").matches);
    this.element.setAttribute("theme", isDark ? "light" : "dark");
  }

  url(page: string): string {
    return page === "index.html" && this.library ? location.href.replace(/#.*/, "") : url(page);
  }

  copy(text: string): void {
    Promise.resolve()
      .then(() => navigator.clipboard.writeText(text))
      .then(
        () => this.notify("Copied.", true),
        () => this.notify("The browser does not allow copying here. Select the text instead."),
      );
  }

  download(name: string, text: string): void {
    const href = URL.createObjectURL(new Blob([text]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  downloadReport(): void {
    if (this.#report) this.download("allocsim-report.json", toJson(this.#report(), 2));
  }

  downloadChart(id: string): void {
    const chart = this.root.querySelector(`[data-chart="${id}"]`);
    if (chart) this.download(`allocsim-${id}.svg`, toSvg(chart, this.root));
  }
}
