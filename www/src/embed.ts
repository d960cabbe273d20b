// The <alloc-sim> element: its attributes and its `value`. What it shows is its stage's business.
import type { AllocSimElement } from "../module/element";
import { contentOf } from "./content";
import { isOn } from "./embedded";
import { FRAME_OPTIONS, Stage } from "./stage";

// Without a DOM, as in server-side rendering, importing this does nothing.
const Base = globalThis.HTMLElement ?? (Object as never);

class AllocSim extends Base implements AllocSimElement {
  static observedAttributes = ["src", "value", "baseline", "scenario", "entry", "height", ...FRAME_OPTIONS];

  /** None until the page is parsed, since the element's rendered answer and its content may be still to come. */
  #stage?: Stage;
  #connection?: AbortController;
  /** The text that was set through `value`. */
  #given?: string;

  get value(): string {
    return this.#stage?.simulator?.text() ?? this.#given ?? (this.hasAttribute("page") ? "" : contentOf(this));
  }

  set value(text: string) {
    this.#given = String(text);
    this.#stage?.reset();
  }

  connectedCallback(): void {
    // A framework may have set the property before this class was defined.
    if (Object.hasOwn(this, "value")) {
      const { value } = this;
      Reflect.deleteProperty(this, "value");
      this.value = value;
    }
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    const open = (): void => void (this.#stage ??= new Stage(this, () => this.#given)).open(signal);
    if (document.readyState === "loading") document.addEventListener("readystatechange", open, { once: true, signal });
    else open();
  }

  disconnectedCallback(): void {
    this.#connection?.abort();
    this.#stage?.close();
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (old === value) return;
    const [stage, simulator] = [this.#stage, this.#stage?.simulator];
    switch (name) {
      case "value":
      case "src":
        this.#given = name === "value" ? (value ?? undefined) : undefined;
        return stage?.reset();
      case "baseline":
      case "entry":
        return stage?.reset();
      case "theme":
        return stage?.applyTheme();
      case "height":
        return stage?.holder.setHeight(value);
      case "view":
        simulator?.show(value ?? "");
        break;
      case "views":
      case "figure":
        simulator?.narrow(this.getAttribute("views") ?? "", this.getAttribute("figure") ?? "");
        break;
      case "scenario":
        simulator?.follow(value ?? undefined);
        break;
      case "readonly":
        simulator?.setReadOnly(isOn(this, name));
        break;
      case "editor":
        simulator?.showEditor(isOn(this, name));
    }
    stage?.wakeIfOutdated();
  }
}

if (globalThis.customElements && !customElements.get("alloc-sim")) customElements.define("alloc-sim", AllocSim);
