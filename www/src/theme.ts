// The full page's switch between light and dark. Storage may be blocked, and then the choice lasts until a reload.
const KEY = "allocsim.theme";

export function restoreTheme(element: Element): void {
  try {
    const theme = localStorage.getItem(KEY);
    if (theme) element.setAttribute("theme", theme);
  } catch {
    return;
  }
}

export function toggleTheme(element: Element): void {
  const now = element.getAttribute("theme");
  const isDark = now === "dark" || (now !== "light" && matchMedia("(prefers-color-scheme: dark)").matches);
  const theme = isDark ? "light" : "dark";
  element.setAttribute("theme", theme);
  try {
    localStorage.setItem(KEY, theme);
  } catch {
    return;
  }
}
