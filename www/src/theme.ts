// Light or dark: as the `theme` attribute says, or else as the page around the element looks.
type Theme = "light" | "dark";

const KEY = "allocsim.theme";
const TRANSPARENT = "rgba(0, 0, 0, 0)";
const system = (): MediaQueryList => matchMedia("(prefers-color-scheme: dark)");

/** From 0 for black to 1 for white. A colour that mostly shows what is behind it has none. */
function lightness(colour: string): number | undefined {
  if (colour === TRANSPARENT) return undefined;
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!canvas) return undefined;
  canvas.fillStyle = colour;
  canvas.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = canvas.getImageData(0, 0, 1, 1).data;
  return alpha < 128 ? undefined : (0.299 * red + 0.587 * green + 0.114 * blue) / 255;
}

/** By the nearest background, or where the page has none, by its text. */
function pageTheme(element: Element): Theme | undefined {
  for (let at: Element | undefined = element; at; at = at.parentElement ?? (at.getRootNode() as ShadowRoot).host) {
    const background = lightness(getComputedStyle(at).backgroundColor);
    if (background !== undefined) return background < 0.5 ? "dark" : "light";
  }
  const text = lightness(getComputedStyle(element).color) ?? 0.5;
  // Mid-grey text could stand on either.
  if (Math.abs(text - 0.5) < 0.1) return undefined;
  return text > 0.5 ? "dark" : "light";
}

export function themeOf(element: Element): Theme {
  const chosen = element.getAttribute("theme");
  if (chosen === "light" || chosen === "dark") return chosen;
  const around = element.hasAttribute("page") ? undefined : pageTheme(element);
  return around ?? (system().matches ? "dark" : "light");
}

/** Calls back when the page may have changed its theme, until `signal` aborts. */
export function watchTheme(element: Element, changed: () => void, signal: AbortSignal): void {
  const observer = new MutationObserver(changed);
  for (const root of document.querySelectorAll("html, body")) observer.observe(root, { attributes: true });
  signal.addEventListener("abort", () => observer.disconnect());
  system().addEventListener("change", changed, { signal });
  addEventListener("load", changed, { signal });
  addEventListener("transitionend", ({ target }) => (target as Node).contains(element) && changed(), { signal });
}

/** The full page's own switch. */
export function toggleTheme(element: Element): void {
  const theme = themeOf(element) === "dark" ? "light" : "dark";
  element.setAttribute("theme", theme);
  try {
    localStorage.setItem(KEY, theme);
  } catch {
    // Storage is blocked, so the choice lasts until a reload.
  }
}

export function restoreTheme(element: Element): void {
  try {
    const theme = localStorage.getItem(KEY);
    if (theme) element.setAttribute("theme", theme);
  } catch {
    // Storage is blocked, so there is no choice to restore.
  }
}
