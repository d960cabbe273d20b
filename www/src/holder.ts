// The box in the element's shadow. It holds the author's content, a rendered answer or the live one.
import css from "../styles/index.css?inline";

let sheet: CSSStyleSheet | undefined;

export const make = (tag: string, className: string, textContent = ""): HTMLElement =>
  Object.assign(document.createElement(tag), { className, textContent });

export class Holder {
  readonly #shadow: ShadowRoot;
  readonly box: HTMLElement;

  /** A rendered element has its shadow, and its box, from the HTML. */
  constructor(element: Element) {
    this.#shadow = element.shadowRoot ?? element.attachShadow({ mode: "open" });
    this.box = this.#shadow.querySelector(".holder") ?? this.#shadow.appendChild(make("div", "holder"));
  }

  /** Called on each connection, since a sheet is lost when its element moves to another document. */
  adoptStyles(): void {
    if (!sheet) {
      sheet = new CSSStyleSheet();
      sheet.replaceSync(css);
    }
    this.#shadow.adoptedStyleSheets = [sheet];
    this.#shadow.querySelector("link")?.remove();
  }

  /** A number counts as pixels. */
  setHeight(height: string | null): void {
    this.box.style.height = "";
    if (height) this.box.style.height = Number.isNaN(Number(height)) ? height : `${height}px`;
    this.box.classList.toggle("fixed", this.box.style.height !== "");
  }

  /** Shows `text`, or without any, the element's own content. */
  fallBack(text: string | undefined, problem?: string): void {
    const content =
      text === undefined ? make("slot", "", problem ? "" : "Loading allocsim…") : make("pre", "fallback", text);
    const alert = make("p", "notice failure", `allocsim could not load. ${problem}`);
    alert.setAttribute("role", "alert");
    this.box.replaceChildren(...(problem ? [alert, content] : [content]));
  }

  /** It does not shrink until the function that this gives is called. */
  hold(): () => void {
    this.box.style.minHeight = `${this.box.offsetHeight}px`;
    return () => (this.box.style.minHeight = "");
  }

  /** Shows `root` alone. One that is there already stays put, so that it keeps its focus. */
  show(root: Element): void {
    this.box.style.minHeight = "";
    for (const other of [...this.box.children]) if (other !== root) other.remove();
    if (root.parentNode !== this.box) this.box.append(root);
  }
}
