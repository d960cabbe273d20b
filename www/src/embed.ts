// The <alloc-sim> element. Until it runs, and if it cannot, it shows its rendered answer, or else its own content.
import { importLive } from "allocsim-assets";
import type { AllocSimElement } from "../module/element";
import { unsupported } from "./browser";
import { contentOf } from "./content";
import { type Embedded, embeddedIn, isOn, keyOf } from "./embedded";
import { Holder } from "./holder";
import type { Live } from "./live";
import { isSiteRendered, ownAnswer, publishedAnswer } from "./rendered/find";
import { isFirstVisit } from "./rendered/first-visit";
import { Sleeper } from "./rendered/sleeper";
import { restoreTheme, themeOf, watchTheme } from "./theme";
import { messageOf } from "./values";

/** `embed.html` takes these from its query. */
const OPTIONS = ["view", "views", "figure", "theme", "readonly", "editor"];

// Without a DOM, as in server-side rendering, importing this does nothing.
const Base = globalThis.HTMLElement ?? (Object as never);

class AllocSim extends Base implements AllocSimElement {
  static observedAttributes = ["src", "value", "baseline", "scenario", "entry", "height", ...OPTIONS];

  readonly #nearViewport = new IntersectionObserver(
    (entries) => {
      if (entries.some((entry) => entry.isIntersecting)) void this.#wake();
    },
    { rootMargin: "400px" },
  );
  readonly #content = new MutationObserver(() => {
    // A framework may draw the same code block again.
    if (this.#given === undefined && this.#embedded().text !== this.#loadedText) this.#reset();
  });
  #holder?: Holder;
  /** The rendered answer, for as long as that is on show. */
  #sleeper?: Sleeper;
  /** It outlasts a removal, since moving an element in the document removes it too. */
  #live?: Live;
  #isAwake = false;
  #connection?: AbortController;
  /** The text that was set through `value`. */
  #given?: string;
  #loadedText?: string;

  get value(): string {
    return this.#live?.simulator.text() ?? this.#given ?? (this.hasAttribute("page") ? "" : contentOf(this));
  }

  set value(text: string) {
    this.#given = String(text);
    this.#reset();
  }

  connectedCallback(): void {
    // A framework may have set the property before this class was defined.
    if (Object.hasOwn(this, "value")) {
      const { value } = this;
      Reflect.deleteProperty(this, "value");
      this.value = value;
    }
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    // Until the page is parsed, the element's rendered answer and its content may be still to come.
    if (document.readyState !== "loading") void this.#open(signal);
    else document.addEventListener("readystatechange", () => void this.#open(signal), { once: true, signal });
  }

  disconnectedCallback(): void {
    this.#nearViewport.disconnect();
    this.#content.disconnect();
    this.#connection?.abort();
    this.#stop();
    this.#fallBack();
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (old === value) return;
    const simulator = this.#live?.simulator;
    switch (name) {
      case "value":
      case "src":
        this.#given = name === "value" ? (value ?? undefined) : undefined;
        return this.#reset();
      case "baseline":
      case "entry":
        return this.#reset();
      case "theme":
        return this.#applyTheme();
      case "height":
        return this.#holder?.setHeight(value);
      case "view":
        simulator?.show(value ?? "");
        break;
      case "views":
      case "figure":
        simulator?.narrow(this.getAttribute("views") ?? "", this.getAttribute("figure") ?? "");
        break;
      case "scenario":
        simulator?.follow(value ?? undefined);
        break;
      case "readonly":
        simulator?.setReadOnly(isOn(this, name));
        break;
      case "editor":
        simulator?.showEditor(isOn(this, name));
    }
    this.#wakeIfOutdated();
  }

  readonly #embedded = (): Embedded => embeddedIn(this, this.#given);

  async #open(signal: AbortSignal): Promise<void> {
    const holder = (this.#holder ??= new Holder(this));
    if (!this.#sleeper) this.#sleep(ownAnswer(this));
    this.#fallBack();
    if (unsupported()) return;
    holder.adoptStyles();
    holder.setHeight(this.getAttribute("height"));
    if (this.getAttribute("page") === "") restoreTheme(this);
    watchTheme(this, () => this.#applyTheme(), signal);
    this.#applyTheme();
    if (this.hasAttribute("page")) {
      void this.#wake();
      if (this.#sleeper && (await isFirstVisit())) this.#sleeper?.root.classList.add("first-visit");
      return;
    }
    this.#content.observe(this, { childList: true, characterData: true, subtree: true });
    if (!this.#sleeper && !this.#live && isSiteRendered()) {
      const answer = await publishedAnswer(keyOf(this.#embedded()));
      if (signal.aborted) return;
      this.#sleep(answer);
    }
    const sleeper = this.#sleeper;
    // An answer that was made for another time must be made again.
    const canSleep = sleeper && !sleeper.root.dataset.at && !sleeper.isOutdated && sleeper.touches.length === 0;
    if (!canSleep) this.#nearViewport.observe(this);
  }

  #sleep(answer: HTMLElement | null): void {
    if (!answer) return;
    this.#holder?.show(answer);
    this.#sleeper = new Sleeper(answer, () => void this.#wake());
    this.#sleeper.catchUp();
    this.#wakeIfOutdated();
  }

  #wakeIfOutdated(): void {
    const sleeper = this.#sleeper;
    if (!sleeper || sleeper.root.dataset.input === keyOf(this.#embedded())) return;
    sleeper.outdate();
    void this.#wake();
  }

  async #wake(): Promise<void> {
    const [holder, signal] = [this.#holder, this.#connection?.signal];
    if (this.#isAwake || !holder || signal?.aborted !== false) return;
    this.#isAwake = true;
    this.#nearViewport.disconnect();
    try {
      const tooOld = unsupported();
      if (tooOld) throw new Error(tooOld);
      const { Live, start } = await importLive();
      await start();
      if (!signal.aborted) await this.#run(this.#live ?? new Live(this, holder, this.#embedded));
    } catch (error) {
      if (!signal.aborted) this.#fail(messageOf(error));
    }
  }

  async #run(live: Live): Promise<void> {
    const [isNew, isPage] = [!this.#live, this.getAttribute("page") === ""];
    this.#live = live;
    const show = live.connect(() => this.#reset());
    if (isNew && (!isPage || this.#given !== undefined)) this.#load(live);
    // A link or a draft is no part of the rendered page, and may have a long file's progress to show.
    if (isPage && !this.#sleeper?.root.matches(".first-visit")) this.#sleeper = undefined;
    if (this.#sleeper || (isNew && !isPage)) {
      const problem = await live.answered();
      if (problem && this.#sleeper?.isOutdated === false) throw new Error(problem.replaceAll("`", ""));
    }
    await show(this.#sleeper);
    this.#sleeper = undefined;
  }

  #stop(): void {
    this.#live?.simulator.disconnect();
    this.#isAwake = false;
  }

  #fail(problem: string): void {
    this.#stop();
    const isOnShow = this.#sleeper?.root.matches(this.hasAttribute("page") ? ".first-visit" : "*");
    if (isOnShow && this.#sleeper?.isOutdated === false) {
      this.#live = undefined;
      return this.#sleeper.fail(problem);
    }
    this.#sleeper = undefined;
    this.#fallBack(problem);
  }

  #fallBack(problem = unsupported()): void {
    if (this.#sleeper) return;
    // The page must not go on saying that it is loading.
    this.#holder?.fallBack(this.#given ?? (problem && this.hasAttribute("page") ? "" : undefined), problem);
  }

  #applyTheme(): void {
    if (this.#holder && this.isConnected && !unsupported()) this.#holder.box.dataset.theme = themeOf(this);
  }

  /** `embed.html` takes its text from the link in its address, and its attributes from the query. */
  #openFrame({ simulator }: Live): void {
    simulator.openLink(location.hash.slice(1));
    const options = new URLSearchParams(location.search);
    for (const name of OPTIONS) {
      const value = options.get(name);
      if (value !== null) this.setAttribute(name, value);
    }
  }

  #load(live: Live): void {
    this.#loadedText = this.#embedded().text;
    if (this.getAttribute("page") === "frame" && this.#given === undefined) this.#openFrame(live);
    else live.load();
  }

  /** Goes back to what the author gave. */
  #reset(): void {
    const [live, holder] = [this.#live, this.#holder];
    this.#wakeIfOutdated();
    if (!this.#isAwake && this.#given !== undefined) this.#fallBack();
    if (!live || !holder) return;
    const release = holder.hold();
    this.#load(live);
    void live.answered().then(release);
  }
}

if (globalThis.customElements && !customElements.get("alloc-sim")) customElements.define("alloc-sim", AllocSim);
