import { CONTROLS, controlOf } from "./controls";

const nameOf = (control: Element): string => control.ariaLabel ?? control.textContent;
const controlsIn = (scope: Element): HTMLElement[] => [...scope.querySelectorAll<HTMLElement>(CONTROLS)];

/** When the control in use is removed, the focus goes to a new one of its name, or else to the nearest one left. */
export class FocusKeeper {
  readonly #root: HTMLElement;
  #inUse?: HTMLElement;
  /** The controls after the one in use, and then those before it, the nearest first. */
  #neighbours: HTMLElement[] = [];

  constructor(root: HTMLElement) {
    this.#root = root;
    root.addEventListener("focusin", (event) => this.#remember(controlOf(event)));
    root.addEventListener("click", (event) => this.#remember(controlOf(event)), true);
    root.addEventListener("focusout", () => setTimeout(() => this.#forgetIfUserLeft()));
  }

  afterRedraw(): void {
    const removed = this.#inUse;
    if (!removed || removed.isConnected) return;
    const isSuccessor = (control: HTMLElement): boolean =>
      nameOf(control) === nameOf(removed) && !this.#neighbours.includes(control);
    const candidates = [...controlsIn(this.#root).filter(isSuccessor), ...this.#neighbours];
    const next = candidates.find((control) => control.isConnected && !control.matches(":disabled"));
    this.#forget();
    if (document.activeElement === document.body) next?.focus({ preventScroll: true });
  }

  #remember(control: HTMLElement | null): void {
    if (!control || control.closest(".editor")) return this.#forget();
    const all = controlsIn(control.closest(".main") ?? this.#root);
    const at = all.indexOf(control);
    this.#inUse = at < 0 ? undefined : control;
    this.#neighbours = [...all.slice(at + 1), ...all.slice(0, at).reverse()];
  }

  #forgetIfUserLeft(): void {
    if (this.#inUse?.isConnected && !this.#root.matches(":focus-within")) this.#forget();
  }

  #forget(): void {
    this.#inUse = undefined;
    this.#neighbours = [];
  }
}
