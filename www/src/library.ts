// What the full page can open: links, examples and drafts. Only this file touches the URL or storage.
import { inputFile } from "./engine";
import { examples } from "./examples";
import type { Host, Input } from "./host";

type Opened =
  { opened: { files: [string, string][]; scenario: string | null; view: string | null } } | { refused: string };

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

/** Loads a link or a draft, or returns why it cannot. */
async function restore(host: Host, query: object, own: boolean): Promise<string | undefined> {
  const reply = (await host.ask([], undefined, query)) as Opened;
  if ("refused" in reply) return reply.refused;
  const { files, scenario, view } = reply.opened;
  host.load(
    {
      files: files.map(([name, text]) => inputFile(name, text)),
      scenario: scenario ?? undefined,
      view: view ?? undefined,
    },
    own,
  );
}

export async function open(host: Host): Promise<void> {
  if (host.element.getAttribute("page") !== "frame") return (host.library = new Library(host)).start();
  const options = new URLSearchParams(location.search);
  const problem = await restore(host, { openLink: location.hash.slice(1) }, false);
  if (problem) host.notify(problem);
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
  #warned = false;

  constructor(readonly host: Host) {}

  async start(): Promise<void> {
    addEventListener("hashchange", () => void this.#openLink(), { signal: this.#closed.signal });
    const latest = stored((storage) => storage.getItem(LATEST));
    try {
      if (await this.#openLink(latest)) return;
    } catch {
      // The worker has failed, and the page will say so as soon as it has something to simulate.
    }
    if (this.host.input.files.length === 0) await this.#fallBack(latest);
  }

  close(): void {
    this.#closed.abort();
  }

  async #fallBack(latest?: string | null): Promise<void> {
    if (latest) await this.choose(latest).catch(() => undefined);
    if (this.host.input.files.length === 0) await this.choose(examples[0]?.id ?? "");
  }

  async #openLink(latest?: string | null): Promise<boolean> {
    if (!location.hash) return false;
    const [before, fragment] = [this.chosen, location.hash.slice(1)];
    this.chosen = "";
    const problem = await restore(this.host, { openLink: fragment }, false);
    if (!problem) return true;
    this.chosen = before;
    if (this.host.input.files.length === 0) await this.#fallBack(latest);
    this.host.notify(problem);
    return true;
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

  async choose(id: string): Promise<void> {
    const [example, draft] = [examples.find((each) => each.id === id), this.#drafts.get(id)];
    const before = this.chosen;
    this.chosen = id;
    this.#dropFragment();
    if (example) return this.host.load({ files: [inputFile(`${id}.yaml`, example.text)], view: example.view }, false);
    if (draft) return this.host.load(draft, true);
    const problem = await restore(this.host, { openDraft: stored((storage) => storage.getItem(id)) ?? "" }, true);
    if (!problem) return;
    this.chosen = before;
    this.host.notify(problem);
  }

  /** Once the link is no longer what is on show, a reload must not go back to it. */
  #dropFragment(): void {
    if (location.hash) history.replaceState(null, "", location.href.replace(/#.*/, ""));
  }

  /** What is shown next is not the chosen draft any more. */
  detach(): void {
    this.chosen = "";
  }

  save(input: Input): void {
    if (!this.chosen.startsWith(PREFIX)) this.chosen = PREFIX + Date.now();
    const id = this.chosen;
    this.#dropFragment();
    this.#drafts.set(id, input);
    const files = input.files.filter((file) => file.text.length <= SAVED_CHARACTERS);
    if (files.length === 0) return;
    const write = ({ draft }: { draft: string }): void => {
      const saved = stored((storage) => {
        for (const old of this.#draftIds().slice(DRAFTS)) if (old !== id) storage.removeItem(old);
        storage.setItem(id, draft);
        storage.setItem(LATEST, id);
        return true;
      });
      if (!saved && !this.#warned)
        this.host.notify("This browser's storage is full or blocked, so your draft will not survive a reload.");
      this.#warned ||= !saved;
    };
    this.host.ask(files, input.scenario, { draft: { view: input.view } }).then(
      (reply) => write(reply as { draft: string }),
      // The page reports a failed worker itself.
      () => undefined,
    );
  }
}
