// The <alloc-sim> element. Until it has loaded, and if it cannot, it shows its own content.
import type { AllocSimElement } from "../module/element";
import css from "../styles/index.css?inline";
import { inputFile } from "./engine";
import { Host, type Input } from "./host";
import { messageOf, readText } from "./values";
import { load } from "./wasm";

let sheet: CSSStyleSheet | undefined;

/** The text of a code block, also of one that a highlighter has cut into lines or put beside line numbers. */
function contentOf(element: Element): string {
  const block = ([...element.querySelectorAll("pre")].at(-1) ?? element.querySelector("code") ?? element).cloneNode(
    true,
  ) as Element;
  for (const lineBreak of block.querySelectorAll("br")) lineBreak.replaceWith("\n");
  const lines = block.textContent
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const margin = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines.map((line) => line.slice(margin) + "\n").join("");
}

// Without a DOM, as in server-side rendering, importing this does nothing.
const Base = globalThis.HTMLElement ?? (Object as never);

class AllocSim extends Base implements AllocSimElement {
  static observedAttributes = ["src", "value", "view", "scenario", "readonly", "editor"];

  readonly #shadow = this.attachShadow({ mode: "open" });
  readonly #nearViewport = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && void this.#start(),
    { rootMargin: "400px" },
  );
  readonly #content = new MutationObserver(
    () => this.#given === undefined && !this.hasAttribute("src") && void this.#reset(),
  );
  #host?: Host;
  /** The text that was set through `value`. */
  #given?: string;
  /** What the element held when it was last removed, since moving it in the document removes it too. */
  #parked?: Input;
  #resets = 0;

  get value(): string {
    const files = (this.#host?.input ?? this.#parked)?.files;
    return files?.length ? files.map((file) => file.text).join("\n---\n") : (this.#given ?? contentOf(this));
  }

  set value(text: string) {
    this.#given = String(text);
    void this.#reset();
  }

  connectedCallback(): void {
    // A framework may have set the property before this class was defined.
    if (Object.hasOwn(this, "value")) {
      const { value } = this;
      Reflect.deleteProperty(this, "value");
      this.value = value;
    }
    if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(css);
    this.#shadow.adoptedStyleSheets = [sheet];
    this.#fallBack();
    this.#content.observe(this, { childList: true, characterData: true, subtree: true });
    if (this.hasAttribute("page")) void this.#start();
    else this.#nearViewport.observe(this);
  }

  disconnectedCallback(): void {
    this.#nearViewport.disconnect();
    this.#content.disconnect();
    if (this.#host?.input.files.length) this.#parked = this.#host.input;
    this.#stop();
    this.#fallBack();
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (old === value) return;
    if (name === "value" || name === "src") {
      this.#given = name === "value" ? (value ?? undefined) : undefined;
      void this.#reset();
    } else if (name === "view") this.#host?.app.show(value ?? "");
    else if (name === "scenario") this.#host?.load({ ...this.#host.input, scenario: value ?? undefined }, true);
    else this.#configure();
  }

  #stop(): void {
    this.#host?.destroy();
    this.#host = undefined;
  }

  #fallBack(problem?: string): void {
    const make = (tag: string, textContent: string, className = ""): HTMLElement =>
      Object.assign(document.createElement(tag), { textContent, className });
    const text =
      this.#given === undefined
        ? make("slot", problem ? "" : "Loading allocsim…")
        : make("pre", this.#given, "fallback");
    this.#shadow.replaceChildren(text);
    if (problem)
      this.#shadow.append(
        Object.assign(make("p", `allocsim could not load. ${problem}`, "notice failure"), { role: "alert" }),
      );
  }

  #configure(): void {
    const isOn = (name: string): boolean => this.hasAttribute(name) && this.getAttribute(name) !== "false";
    this.#host?.app.configure(this.getAttribute("page") === "", isOn("readonly"), isOn("editor"));
  }

  async #start(): Promise<void> {
    this.#nearViewport.disconnect();
    try {
      const [, page] = await Promise.all([load(), this.hasAttribute("page") ? import("./library") : undefined]);
      if (!this.isConnected || this.#host) return;
      const root = document.createElement("div");
      this.#shadow.replaceChildren(root);
      const host = (this.#host = new Host(this, root, () => void this.#reset()));
      this.#configure();
      if (this.#parked) host.load(this.#parked, true);
      else if (page && this.#given === undefined) page.open(host);
      else await this.#reset();
    } catch (error) {
      this.#stop();
      this.#fallBack(messageOf(error));
    }
  }

  /** Goes back to what the author gave. */
  async #reset(): Promise<void> {
    const [host, turn, src] = [this.#host, ++this.#resets, this.getAttribute("src")];
    this.#parked = undefined;
    if (!host) return this.#given === undefined ? undefined : this.#fallBack();
    if (host.element.getAttribute("page") === "frame" && this.#given === undefined)
      return (await import("./library")).open(host);
    let text = this.#given ?? contentOf(this);
    let problem: string | undefined;
    if (this.#given === undefined && src !== null) {
      try {
        const response = await fetch(src);
        if (!response.ok) throw new Error(`HTTP ${response.status}`);
        text = await readText(await response.blob());
      } catch (error) {
        problem = `\`${src}\` could not be loaded: ${messageOf(error)}.`;
      }
    }
    if (turn !== this.#resets) return;
    const [view, scenario] = ["view", "scenario"].map((name) => this.getAttribute(name) ?? undefined);
    host.library?.detach();
    host.load({ files: [inputFile("input.yaml", text)], view, scenario }, false);
    if (problem) host.notify(problem);
  }
}

if (globalThis.customElements && !customElements.get("alloc-sim")) customElements.define("alloc-sim", AllocSim);
