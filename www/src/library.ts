// What the full page can open: links, examples and drafts. Only this file touches the URL or storage.
import { type Opened, openDraft, openLink } from "allocsim-wasm";
import { inputFile } from "./engine";
import { examples } from "./examples";
import type { Host, Input } from "./host";

const PREFIX = "allocsim.draft.";
const LATEST = "allocsim.latest";
const DRAFTS = 50;
/** Storage holds about 5 MB in all. */
const SAVED_CHARACTERS = 1_000_000;

/** Storage may be blocked or full, which is no failure. */
function stored<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** Loads a link or a draft, or shows and returns why it cannot. */
function restore(host: Host, opened: Opened, own: boolean): string | undefined {
  if (typeof opened === "string") {
    host.notify(opened);
    return opened;
  }
  const { files, scenario, view } = opened;
  host.load(
    {
      files: files.map(({ name, text }) => inputFile(name, text)),
      scenario: scenario ?? undefined,
      view: view ?? undefined,
    },
    own,
  );
}

export function open(host: Host): void {
  if (host.element.getAttribute("page") !== "frame") return (host.library = new Library(host)).start();
  const options = new URLSearchParams(location.search);
  restore(host, openLink(location.hash.slice(1)), false);
  for (const name of ["view", "theme", "readonly", "editor"]) {
    const value = options.get(name);
    if (value !== null) host.element.setAttribute(name, value);
  }
}

/** Each example or link that the user changes becomes a draft of its own, so opening one never replaces earlier work. */
export class Library {
  /** The id of the example or draft on show. */
  chosen = "";
  /** This visit's drafts, whole: with their Secrets and large files, and even without storage. */
  readonly #drafts = new Map<string, Input>();
  readonly #closed = new AbortController();
  readonly #warnings = new Set<string>();

  constructor(readonly host: Host) {}

  start(): void {
    addEventListener("hashchange", ({ newURL }) => this.#openLink(newURL), { signal: this.#closed.signal });
    const latest = stored((storage) => storage.getItem(LATEST));
    const isEmpty = (): boolean => this.host.input.files.length === 0;
    const problem = this.#openLink(location.href);
    if (isEmpty() && latest) this.choose(latest);
    if (isEmpty()) this.choose(examples[0]?.id ?? "");
    // Loading something else has cleared the message.
    if (problem) this.host.notify(problem);
  }

  close(): void {
    this.#closed.abort();
  }

  #openLink(address: string): string | undefined {
    const fragment = new URL(address).hash.slice(1);
    return fragment ? this.#restore("", openLink(fragment)) : undefined;
  }

  #restore(id: string, opened: Opened): string | undefined {
    if (typeof opened !== "string") this.chosen = id;
    return restore(this.host, opened, id !== "");
  }

  #draftIds(): string[] {
    const saved = stored((storage) => Object.keys(storage).filter((key) => key.startsWith(PREFIX))) ?? [];
    return [...new Set([...saved, ...this.#drafts.keys()])].sort().reverse();
  }

  menu(): string[][] {
    const date = (id: string): string =>
      new Date(Number(id.slice(PREFIX.length))).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
    return [
      ...this.#draftIds().map((id) => ["Your drafts", id, `Draft of ${date(id)}`]),
      ...examples.map(({ group, id, title }) => [group, id, title]),
    ];
  }

  choose(id: string): void {
    const [example, draft] = [examples.find((each) => each.id === id), this.#drafts.get(id)];
    this.#dropFragment();
    if (example ?? draft) this.chosen = id;
    if (example) this.host.load({ files: [inputFile("manifests.yaml", example.text)], view: example.view }, false);
    else if (draft) this.host.load(draft, true);
    else this.#restore(id, openDraft(stored((storage) => storage.getItem(id)) ?? ""));
  }

  /** Once the link is no longer what is on show, a reload must not go back to it. */
  #dropFragment(): void {
    if (location.hash) history.replaceState(null, "", location.href.replace(/#.*/, ""));
  }

  /** What is shown next is not the chosen draft any more. */
  detach(): void {
    this.chosen = "";
  }

  /** Once in a visit is enough. */
  #warn(message: string): void {
    if (!this.#warnings.has(message)) this.host.notify(message, true);
    this.#warnings.add(message);
  }

  save(input: Input): void {
    if (!this.chosen.startsWith(PREFIX)) this.chosen = PREFIX + Date.now();
    const id = this.chosen;
    this.#dropFragment();
    this.#drafts.set(id, input);
    const files = input.files.filter((file) => file.text.length <= SAVED_CHARACTERS);
    if (files.length < input.files.length)
      this.#warn("A file this large is not kept in your draft, so open it again after a reload.");
    if (files.length === 0) return;
    const write = (draft: string): void => {
      const saved = stored((storage) => {
        for (const old of this.#draftIds().slice(DRAFTS)) if (old !== id) storage.removeItem(old);
        storage.setItem(id, draft);
        storage.setItem(LATEST, id);
        return true;
      });
      if (!saved) this.#warn("This browser's storage is full or blocked, so your draft will not survive a reload.");
    };
    this.host.ask(files, input.scenario, { draftOf: input.view }).then(
      (reply) => write(reply as string),
      // The page reports a failed worker itself.
      () => undefined,
    );
  }
}
