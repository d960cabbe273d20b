// What the Yew side needs of the element and its scripts. `www/ui/src/host.rs` declares the same methods.
import { url } from "allocsim-assets";
import { complete, help, reportIn } from "allocsim-wasm";
import type { Report } from "../module/report";
import type { Callbacks, Editor } from "./editor";
import { ask, forget, type Job, stop } from "./engine";
import { dropped, picked } from "./files";
import { toSvg } from "./svg";
import { toggleTheme } from "./theme";
import { readText, toJson, toReport } from "./values";

/** How long the editor waits for the first answer. */
const FIRST_ANSWER_MS = 600;
/** How long a download may take to start. */
const DOWNLOAD_MS = 60_000;

let clients = 0;

/** A server keeps annotations that allocsim does not read, and they may hold credentials. */
function withoutAnnotations(report: Report): Report {
  const copy = structuredClone(report);
  for (const { after } of [...copy.allocations, ...copy.overflow])
    for (const { annotations } of Object.values<{ annotations: Record<string, string> }>(after))
      for (const key of Object.keys(annotations)) annotations[key] = "…";
  return copy;
}

export class Host {
  readonly #client = ++clients;
  #report?: () => Report;
  #answered?: () => void;
  /** Setting up the editor takes as long as a small answer does, so that goes first, unless it is slow to come. */
  readonly #firstAnswer = new Promise<void>((resolve) => {
    this.#answered = resolve;
    setTimeout(resolve, FIRST_ANSWER_MS);
  });

  constructor(
    readonly element: HTMLElement,
    readonly root: HTMLElement,
    readonly reset: () => void,
    /** Resolves once `root` is in the document. */
    readonly shown: Promise<void>,
  ) {}

  readonly isLive = true;
  readonly url = url;
  readonly picked = picked;
  readonly dropped = dropped;

  ask(request: Job["request"], texts: Job["texts"], progress: (done: number) => void): Promise<Uint8Array | undefined> {
    return ask({ client: this.#client, request, texts }, progress);
  }

  stopWorker(): void {
    stop();
  }

  close(): void {
    forget(this.#client);
  }

  /** Text crosses as bytes, which wasm takes in one copy. On a large export, `encode` would take twice as long. */
  async read(file: File): Promise<Uint8Array> {
    const text = await readText(file);
    const utf8 = new Uint8Array(text.length * 3);
    const { written } = new TextEncoder().encodeInto(text, utf8);
    // The copy gets a task of its own, so that the page can draw in between.
    await new Promise((resolve) => setTimeout(resolve));
    return utf8.subarray(0, written);
  }

  /** The event's `detail` is made when it is first read. */
  announce(reply: Uint8Array, listing: Uint8Array): void {
    let report: Report | undefined;
    const get = (): Report => (report ??= toReport(reportIn(reply, listing)));
    this.#report = get;
    const event = new CustomEvent("report", { bubbles: true, composed: true });
    setTimeout(() => this.element.dispatchEvent(Object.defineProperty(event, "detail", { get })));
    this.#answered?.();
  }

  async editor(parent: Element, typed: Callbacks["typed"], fix: Callbacks["fix"]): Promise<Editor> {
    await this.#firstAnswer;
    const { Editor } = await import("./editor");
    await this.shown;
    return new Editor(parent, { typed, fix, complete, help });
  }

  toggleTheme(): void {
    toggleTheme(this.element);
  }

  async copy(text: string): Promise<void> {
    await navigator.clipboard.writeText(text);
  }

  download(name: string, text: string): void {
    const href = URL.createObjectURL(new Blob([text]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  }

  downloadReport(): void {
    if (this.#report) this.download("allocsim-report.json", toJson(withoutAnnotations(this.#report()), 2));
  }

  /** The title and the caption are laid out with the chart, for as long as it takes to trace them all. */
  downloadChart(chart: Element, name: string, title: string, caption: string): void {
    const heading = Object.assign(document.createElement("h2"), { textContent: title });
    const note = Object.assign(document.createElement("p"), { className: "warning", textContent: caption });
    chart.prepend(heading);
    if (caption) chart.append(note);
    this.download(name, toSvg(chart, this.root));
    heading.remove();
    note.remove();
  }
}
