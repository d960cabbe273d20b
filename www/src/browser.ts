// What the element needs of a browser. docs/embedding.md names the same versions.

/** Why this browser cannot run it, if it cannot. */
export function unsupported(): string | undefined {
  if (typeof WebAssembly === "undefined") return "It needs WebAssembly, which this browser has switched off.";
  const isRecent =
    "adoptedStyleSheets" in document &&
    CSS.supports("selector(:has(a))") &&
    CSS.supports("color", "color-mix(in srgb, red, blue)");
  return isRecent
    ? undefined
    : "This browser is too old. It needs Chrome or Edge 111, Firefox 121, Safari 16.4, or later.";
}
