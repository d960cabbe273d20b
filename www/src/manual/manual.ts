// The manual's pages: the full page's theme, and the site's real address in the recipes.
import { restoreTheme, toggleTheme } from "../theme";

const PLACEHOLDER = "https://example.com/allocsim/";
const manual = new URL(".", (document.currentScript as HTMLScriptElement).src);

function offerTheme(button: HTMLElement): void {
  button.hidden = false;
  button.addEventListener("click", () => toggleTheme(document.documentElement));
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
  if (button) offerTheme(button);
  nameTheSite();
});
