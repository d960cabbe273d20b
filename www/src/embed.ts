// The <alloc-sim> element. Until it has loaded, and if it cannot, it shows its own content.
import { Simulator } from "allocsim-wasm";
import type { AllocSimElement } from "../module/element";
import { unsupported } from "./browser";
import { contentOf } from "./content";
import { prepare } from "./engine";
import { Holder } from "./holder";
import { Host } from "./host";
import { keepPrintable } from "./printable";
import { keepSteady } from "./steady";
import { restoreTheme, themeOf, watchTheme } from "./theme";
import { messageOf, readText } from "./values";
import { load } from "./wasm";

/** `embed.html` takes these from its query. */
const OPTIONS = ["view", "views", "figure", "theme", "readonly", "editor"];

// Without a DOM, as in server-side rendering, importing this does nothing.
const Base = globalThis.HTMLElement ?? (Object as never);

class AllocSim extends Base implements AllocSimElement {
  static observedAttributes = ["src", "value", "scenario", "height", ...OPTIONS];

  readonly #holder = new Holder(this.attachShadow({ mode: "open" }));
  readonly #nearViewport = new IntersectionObserver(
    (entries) => {
      if (entries.some((entry) => entry.isIntersecting)) void this.#start();
    },
    { rootMargin: "400px" },
  );
  readonly #content = new MutationObserver(() => {
    if (this.#given === undefined && !this.hasAttribute("src")) void this.#reset();
  });
  /** It outlasts a removal, since moving an element in the document removes it too. */
  #simulator?: Simulator;
  #isRunning = false;
  #connection?: AbortController;
  /** The text that was set through `value`. */
  #given?: string;
  /** Numbers the resets, so that a slow fetch cannot undo a later one. */
  #resets = 0;

  get value(): string {
    return this.#simulator?.text() ?? this.#given ?? (this.hasAttribute("page") ? "" : contentOf(this));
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
    this.#fallBack();
    if (unsupported()) return;
    this.#holder.adoptStyles();
    if (this.getAttribute("page") === "") restoreTheme(this);
    this.#connection = new AbortController();
    watchTheme(this, () => this.#applyTheme(), this.#connection.signal);
    this.#applyTheme();
    if (this.hasAttribute("page")) return void this.#start();
    this.#content.observe(this, { childList: true, characterData: true, subtree: true });
    this.#nearViewport.observe(this);
  }

  disconnectedCallback(): void {
    this.#nearViewport.disconnect();
    this.#content.disconnect();
    this.#connection?.abort();
    this.#connection = undefined;
    this.#stop();
    this.#fallBack();
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (old === value) return;
    switch (name) {
      case "value":
      case "src":
        this.#given = name === "value" ? (value ?? undefined) : undefined;
        return void this.#reset();
      case "view":
        return this.#simulator?.show(value ?? "");
      case "views":
      case "figure":
        return this.#narrow();
      case "theme":
        return this.#applyTheme();
      case "height":
        return this.#holder.setHeight(value);
      case "scenario":
        return this.#simulator?.follow(value ?? undefined);
      case "readonly":
        return this.#simulator?.setReadOnly(this.#isOn(name));
      case "editor":
        return this.#simulator?.showEditor(this.#isOn(name));
    }
  }

  #isOn(attribute: string): boolean {
    return this.hasAttribute(attribute) && this.getAttribute(attribute) !== "false";
  }

  #stop(): void {
    this.#simulator?.disconnect();
    this.#isRunning = false;
  }

  #applyTheme(): void {
    if (this.#connection) this.#holder.box.dataset.theme = themeOf(this);
  }

  #narrow(): void {
    this.#simulator?.narrow(this.getAttribute("views") ?? "", this.getAttribute("figure") ?? "");
  }

  #fallBack(problem = unsupported()): void {
    // The page's static frame must not go on saying that it is loading.
    if (problem) this.querySelector(".frame main")?.remove();
    this.#holder.fallBack(this.#given, problem);
  }

  async #start(): Promise<void> {
    this.#nearViewport.disconnect();
    try {
      prepare();
      await load();
      if (!this.isConnected || this.#isRunning) return;
      this.#isRunning = true;
      const root = this.#holder.addRoot();
      keepSteady(root);
      keepPrintable(root);
      this.#applyTheme();
      const isNew = !this.#simulator;
      const isPage = this.getAttribute("page") === "";
      this.#simulator ??= new Simulator(isPage, this.#isOn("readonly"), this.#isOn("editor"));
      this.#simulator.connect(root, new Host(this, root, () => void this.#reset()));
      // The page fills its window in any case, and may have a long file's progress to show.
      if (isPage || !isNew) this.#holder.reveal();
      if (isPage) this.querySelector(".frame")?.remove();
      if (isNew && (!isPage || this.#given !== undefined)) await this.#reset();
    } catch (error) {
      this.#stop();
      this.#fallBack(messageOf(error));
    }
  }

  /** `embed.html` takes its text from the link in its address, and its attributes from the query. */
  #openFrame(simulator: Simulator): void {
    simulator.openLink(location.hash.slice(1));
    const options = new URLSearchParams(location.search);
    for (const name of OPTIONS) {
      const value = options.get(name);
      if (value !== null) this.setAttribute(name, value);
    }
    simulator.onceSettled(() => this.#holder.reveal());
  }

  /** Goes back to what the author gave. */
  async #reset(): Promise<void> {
    const simulator = this.#simulator;
    const reset = ++this.#resets;
    const src = this.getAttribute("src");
    if (!this.#isRunning && this.#given !== undefined) this.#fallBack();
    if (!simulator) return;
    if (this.getAttribute("page") === "frame" && this.#given === undefined) return this.#openFrame(simulator);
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
    if (reset !== this.#resets) return;
    this.#holder.hold();
    simulator.load(text, this.getAttribute("scenario") ?? undefined, this.getAttribute("view") ?? undefined);
    this.#narrow();
    if (problem) simulator.notify(problem);
    simulator.onceSettled(() => {
      if (reset === this.#resets) this.#holder.reveal();
    });
  }
}

if (globalThis.customElements && !customElements.get("alloc-sim")) customElements.define("alloc-sim", AllocSim);
