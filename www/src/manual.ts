// The manual's pages: the full page's theme, the search box, and the site's real address in the recipes.
import { restoreTheme, toggleTheme } from "./theme";

/** The address of each heading. The build fills it in. */
declare const HEADINGS: Record<string, string>;

const PLACEHOLDER = "https://example.com/allocsim/";
const manual = new URL(".", (document.currentScript as HTMLScriptElement).src);

function offerTheme(button: HTMLElement): void {
  button.hidden = false;
  button.addEventListener("click", () => toggleTheme(document.documentElement));
}

/** Picking a heading goes there, and Enter goes to the first that holds the words. */
function offerSearch(input: HTMLInputElement, form: HTMLFormElement): void {
  const titles = Object.keys(HEADINGS);
  const open = (title: string): void => location.assign(new URL(HEADINGS[title] ?? "", manual));
  form.hidden = false;
  input.list?.append(...titles.map((title) => new Option(title)));
  input.addEventListener("input", () => {
    input.setCustomValidity("");
    if (input.value.includes(" · ") && titles.includes(input.value)) open(input.value);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const words = input.value.toLowerCase().split(/\s+/);
    const found = titles.find((title) => words.every((word) => title.toLowerCase().includes(word)));
    if (found) return open(found);
    input.setCustomValidity("No heading or code has these words.");
    input.reportValidity();
  });
}

function nameTheSite(): void {
  const site = new URL("..", manual).href;
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode as Text;
    if (text.data.includes(PLACEHOLDER)) text.data = text.data.replaceAll(PLACEHOLDER, site);
  }
}

restoreTheme(document.documentElement);

addEventListener("DOMContentLoaded", () => {
  const button = document.getElementById("theme");
  const input = document.querySelector("input");
  if (button) offerTheme(button);
  if (input?.form) offerSearch(input, input.form);
  nameTheSite();
});
