// What an element shows: its own content or its rendered answer, and from the time that it wakes, the live one.
import { importLive } from "allocsim-assets";
import type { PageHandle } from "allocsim-wasm";
import { unsupported } from "./browser";
import { type Embedded, embeddedIn, keyOf } from "./embedded";
import { Holder } from "./holder";
import type { Live } from "./live";
import { mayBePublished, ownAnswer, publishedAnswer } from "./rendered/find";
import { isFirstVisit } from "./rendered/first-visit";
import { Sleeper } from "./rendered/sleeper";
import { restoreTheme, themeOf, watchTheme } from "./theme";
import { messageOf } from "./values";

/** `embed.html` takes these from its query. */
export const FRAME_OPTIONS = ["view", "views", "figure", "theme", "readonly", "editor"];

type Role = "embed" | "frame" | "page";

export class Stage {
  readonly holder: Holder;
  readonly #role: Role;
  readonly #nearViewport = new IntersectionObserver(
    (entries) => {
      if (entries.some((entry) => entry.isIntersecting)) void this.#wake();
    },
    { rootMargin: "400px" },
  );
  readonly #content = new MutationObserver(() => {
    // A framework may draw the same code block again.
    if (this.given() === undefined && this.#embedded().text !== this.#loadedText) this.reset();
  });
  /** The rendered answer, until the live one takes its place. */
  #sleeper?: Sleeper;
  /** It outlasts a removal, since moving an element in the document removes it too. */
  #live?: Live;
  #isAwake = false;
  /** It aborts when the element is removed. */
  #connection = AbortSignal.abort();
  #loadedText?: string;

  /** `given` is the text that was set through `value`. */
  constructor(
    readonly element: HTMLElement,
    readonly given: () => string | undefined,
  ) {
    this.holder = new Holder(element);
    const page = element.getAttribute("page");
    this.#role = page === null ? "embed" : page === "" ? "page" : "frame";
  }

  get simulator(): PageHandle | undefined {
    return this.#live?.simulator;
  }

  readonly #embedded = (): Embedded => embeddedIn(this.element, this.given());

  async open(connection: AbortSignal): Promise<void> {
    const { element, holder } = this;
    this.#connection = connection;
    if (!this.#sleeper) this.#sleep(ownAnswer(element));
    this.#fallBack();
    // Such a browser is told why as soon as anything wakes, which a page does at once.
    if (unsupported()) return this.#role === "embed" ? undefined : this.#wake();
    holder.adoptStyles();
    holder.setHeight(element.getAttribute("height"));
    if (this.#role === "page") restoreTheme(element);
    watchTheme(element, () => this.applyTheme(), connection);
    this.applyTheme();
    await (this.#role === "embed" ? this.#openEmbed() : this.#openPage());
  }

  close(): void {
    this.#nearViewport.disconnect();
    this.#content.disconnect();
    this.#stop();
    this.#fallBack();
  }

  applyTheme(): void {
    if (!this.#connection.aborted && !unsupported()) this.holder.box.dataset.theme = themeOf(this.element);
  }

  wakeIfOutdated(): void {
    if (!this.#sleeper || this.#sleeper.key === keyOf(this.#embedded())) return;
    this.#sleeper.outdate();
    void this.#wake();
  }

  /** Goes back to what the author gave. */
  reset(): void {
    this.wakeIfOutdated();
    if (!this.#isAwake && this.given() !== undefined) this.#fallBack();
    if (!this.#live) return;
    const release = this.holder.hold();
    this.#load(this.#live);
    void this.#live.answered().then(release);
  }

  async #openEmbed(): Promise<void> {
    const connection = this.#connection;
    this.#content.observe(this.element, { childList: true, characterData: true, subtree: true });
    if (!this.#sleeper && !this.#live && mayBePublished()) {
      const answer = await publishedAnswer(keyOf(this.#embedded()));
      if (connection.aborted) return;
      this.#sleep(answer);
    }
    if (!this.#sleeper?.canWait) this.#nearViewport.observe(this.element);
  }

  async #openPage(): Promise<void> {
    void this.#wake();
    if (this.#sleeper && (await isFirstVisit())) this.#sleeper?.unveil();
  }

  #sleep(answer: HTMLElement | null): void {
    if (!answer) return;
    this.holder.show(answer);
    this.#sleeper = new Sleeper(answer, () => void this.#wake());
    this.#sleeper.catchUp();
    this.wakeIfOutdated();
  }

  async #wake(): Promise<void> {
    const connection = this.#connection;
    if (this.#isAwake || connection.aborted) return;
    this.#isAwake = true;
    this.#nearViewport.disconnect();
    try {
      const tooOld = unsupported();
      if (tooOld) throw new Error(tooOld);
      const { Live, start } = await importLive();
      await start();
      if (!connection.aborted) await this.#run(this.#live ?? new Live(this.element, this.holder, this.#embedded));
    } catch (error) {
      if (!connection.aborted) this.#fail(messageOf(error));
    }
  }

  async #run(live: Live): Promise<void> {
    const [isNew, isPage] = [!this.#live, this.#role === "page"];
    this.#live = live;
    const show = live.connect(() => this.reset());
    if (isNew && (!isPage || this.given() !== undefined)) this.#load(live);
    // The page shows a link or a draft at once, since that may have a long file's progress to show.
    if (this.#sleeper?.isVeiled) this.#sleeper = undefined;
    if (this.#sleeper || (isNew && !isPage)) {
      const problem = await live.answered();
      if (problem && this.#sleeper?.isOutdated === false) throw new Error(problem.replaceAll("`", ""));
    }
    await show(this.#sleeper);
    this.#sleeper = undefined;
  }

  #load(live: Live): void {
    this.#loadedText = this.#embedded().text;
    if (this.#role === "frame" && this.given() === undefined) this.#openLink(live);
    else live.load();
  }

  /** `embed.html` takes its text from the link in its address, and its attributes from the query. */
  #openLink({ simulator }: Live): void {
    simulator.openLink(location.hash.slice(1));
    const options = new URLSearchParams(location.search);
    for (const name of FRAME_OPTIONS) {
      const value = options.get(name);
      if (value !== null) this.element.setAttribute(name, value);
    }
  }

  #stop(): void {
    this.simulator?.disconnect();
    this.#isAwake = false;
  }

  /** A rendered answer stays, unless it is to some other input. */
  #fail(problem: string): void {
    this.#stop();
    if (this.#sleeper && !this.#sleeper.isOutdated && !this.#sleeper.isVeiled) {
      this.#live = undefined;
      this.#sleeper.fail(problem);
    } else {
      this.#sleeper = undefined;
      this.#fallBack(problem);
    }
  }

  #fallBack(problem = unsupported()): void {
    if (this.#sleeper) return;
    // The page's own content says that it is loading.
    const instead = problem && this.#role === "page" ? "" : undefined;
    this.holder.fallBack(this.given() ?? instead, problem);
  }
}
