// The manual's pages: the full page's theme, and the site's real address in the recipes.
import { restoreTheme, toggleTheme } from "./theme";

const PLACEHOLDER = "https://example.com/allocsim/";
const site = new URL("..", (document.currentScript as HTMLScriptElement).src).href;

restoreTheme(document.documentElement);

addEventListener("DOMContentLoaded", () => {
  const button = document.getElementById("theme");
  button?.removeAttribute("hidden");
  button?.addEventListener("click", () => toggleTheme(document.documentElement));

  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode as Text;
    if (text.data.includes(PLACEHOLDER)) text.data = text.data.replaceAll(PLACEHOLDER, site);
  }
});
