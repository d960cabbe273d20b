// The box in the element's shadow. It keeps its height while the author's content gives way to the answer.
import css from "../styles/index.css?inline";

let sheet: CSSStyleSheet | undefined;

const make = (tag: string, className: string, textContent = ""): HTMLElement =>
  Object.assign(document.createElement(tag), { className, textContent });

export class Holder {
  readonly box = make("div", "holder");

  constructor(readonly shadow: ShadowRoot) {
    shadow.append(this.box);
  }

  /** Called on each connection, since a sheet is lost when its element moves to another document. */
  adoptStyles(): void {
    if (!sheet) {
      sheet = new CSSStyleSheet();
      sheet.replaceSync(css);
    }
    this.shadow.adoptedStyleSheets = [sheet];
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

  /** The element that the page is drawn into. It stays unseen until `reveal`. */
  addRoot(): HTMLElement {
    return this.box.appendChild(make("div", "root waiting"));
  }

  /** Until `reveal`, it does not shrink. */
  hold(): void {
    this.box.style.minHeight = `${this.box.offsetHeight}px`;
  }

  reveal(): void {
    this.box.style.minHeight = "";
    const root = this.box.querySelector(".waiting");
    while (root?.previousSibling) root.previousSibling.remove();
    root?.classList.remove("waiting");
  }
}
