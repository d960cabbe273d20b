// The manual's search box. It finds words in headings and in the text.
import MiniSearch, { type SearchResult } from "minisearch";

interface Section {
  /** Its address within the manual. */
  id: string;
  chapter: string;
  heading: string;
  text: string;
}

const RESULTS = 8;
/** The characters of an excerpt before and after the word that was found. */
const [BEFORE, AFTER] = [30, 70];
const manual = new URL(".", import.meta.url);

async function loadIndex(): Promise<MiniSearch<Section>> {
  const response = await fetch(new URL("sections.json", manual));
  const index = new MiniSearch<Section>({
    fields: ["heading", "text"],
    storeFields: ["chapter", "heading", "text"],
    searchOptions: { boost: { heading: 4 }, combineWith: "AND", prefix: true },
  });
  index.addAll((await response.json()) as Section[]);
  return index;
}

function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...content: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

function excerpt(text: string, terms: string[]): (Node | string)[] {
  const lower = text.toLowerCase();
  const term = terms.find((own) => lower.includes(own)) ?? "";
  const start = lower.indexOf(term);
  const end = start + term.length;
  const before = (start > BEFORE ? "…" : "") + text.slice(Math.max(0, start - BEFORE), start);
  return [before, element("mark", text.slice(start, end)), `${text.slice(end, end + AFTER)}…`];
}

function listItem(result: SearchResult): HTMLElement {
  const { id, chapter, heading, text } = result as unknown as Section;
  const title = heading === chapter ? heading : `${heading} · ${chapter}`;
  const link = element("a", element("b", title), element("small", ...excerpt(text, result.terms)));
  link.href = new URL(id, manual).href;
  return element("li", link);
}

function offerSearch(form: HTMLFormElement, input: HTMLInputElement, status: Element, list: Element): void {
  let index: Promise<MiniSearch<Section>> | undefined;
  const search = async (): Promise<void> => {
    try {
      const found = (await (index ??= loadIndex())).search(input.value);
      list.replaceChildren(...found.slice(0, RESULTS).map(listItem));
      status.textContent = found.length === 0 && input.value.trim() ? "No page has these words." : "";
    } catch {
      index = undefined;
      status.textContent = "The search could not be loaded. Type on to try again.";
    }
  };
  form.hidden = false;
  input.addEventListener("input", () => void search());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void search().then(() => list.querySelector("a")?.click());
  });
}

const input = document.querySelector("input");
const [status, list] = [document.querySelector("form p"), document.querySelector("form ol")];
if (input?.form && status && list) offerSearch(input.form, input, status, list);
