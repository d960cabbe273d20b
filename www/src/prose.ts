/** The core's wording, in which backticks enclose names and values. */
export function prose(text: string): HTMLElement {
  const pieces = text.split("`");
  const draw = (piece: string, at: number): Node | string =>
    at % 2 ? Object.assign(document.createElement("code"), { textContent: piece }) : piece;
  const span = document.createElement("span");
  // An unpaired backtick is part of the user's own text.
  span.append(...(pieces.length % 2 ? pieces.map(draw) : [text]));
  return span;
}
