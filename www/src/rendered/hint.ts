// What a rendered answer says about its waking. It floats above the control in use, so that nothing moves.
import { make } from "../holder";

/** In pixels, from the control and from the element's edges. */
const GAP = 4;

export class Hint {
  readonly #bubble = make("p", "waking");
  #control?: Element;

  constructor(readonly root: HTMLElement) {}

  sayLoading(control: Element): void {
    if (control.hasAttribute("aria-busy")) return;
    this.#control?.removeAttribute("aria-busy");
    this.#control = control;
    control.setAttribute("aria-busy", "true");
    this.#say("status", "Loading…");
  }

  sayFailed(text: string): void {
    this.#control?.removeAttribute("aria-busy");
    this.#say("alert", text);
  }

  /** For good, since the simulator has loaded. */
  hide(): void {
    this.#bubble.hidden = true;
  }

  #say(role: string, text: string): void {
    const bubble = this.#bubble;
    bubble.setAttribute("role", role);
    bubble.textContent = text;
    this.root.after(bubble);
    const box = this.root.getBoundingClientRect();
    const { left, top, width } = (this.#control ?? this.root).getBoundingClientRect();
    const x = Math.min(left - box.left + (width - bubble.offsetWidth) / 2, box.width - bubble.offsetWidth - GAP);
    const y = top - box.top - bubble.offsetHeight - GAP;
    bubble.style.translate = `${Math.max(GAP, x)}px ${Math.max(GAP, y)}px`;
  }
}
