import { controlOf } from "./controls";

const topOf = (control: Element): number => control.getBoundingClientRect().top;

/**
 * Keeps the control in use at its height on the screen, by scrolling as far as a redraw has moved it. Where the view
 * cannot scroll that far, blank space makes up the rest, until the mouse leaves the view.
 */
export class PlaceKeeper {
  #held?: { control: Element; top: number };
  /** The block that has blank space above it. */
  #padded?: HTMLElement;

  constructor(root: HTMLElement) {
    for (const type of ["pointerdown", "click", "keydown", "input"])
      root.addEventListener(type, (event) => this.#hold(controlOf(event)), true);
    root.addEventListener("scroll", this.#followScroll, true);
    root.addEventListener("wheel", () => this.#hold(undefined), { passive: true });
    root.addEventListener("pointerleave", (event) => this.#release(event), true);
  }

  afterRedraw(): void {
    if (!this.#held?.control.isConnected) return;
    const { control, top } = this.#held;
    const view = control.closest(".view");
    const drift = (): number => Math.round(topOf(control) - top);
    const scrollBack = (): void => {
      for (const scroller of [view, window])
        if (drift() !== 0) scroller?.scrollBy({ top: drift(), behavior: "instant" });
    };
    this.#removePadding();
    scrollBack();
    if (drift() > 0) {
      // The view is at its end, so it gets room below.
      view?.setAttribute("data-roomy", "");
      scrollBack();
    }
    if (drift() < 0) this.#pad(control.closest<HTMLElement>(".entry > *, .view > *"), -drift());
    this.#hold(control);
  }

  #hold(control: Element | null | undefined): void {
    this.#held = control?.isConnected && control.closest(".view") ? { control, top: topOf(control) } : undefined;
    // The window hears of it only meanwhile, or it would keep a removed element alive.
    if (this.#held) addEventListener("scroll", this.#followScroll, true);
    else removeEventListener("scroll", this.#followScroll, true);
  }

  readonly #followScroll = (): void => this.#hold(this.#held?.control);

  #pad(block: HTMLElement | null, pixels: number): void {
    this.#padded = block ?? undefined;
    block?.style.setProperty("padding-top", `${pixels}px`);
  }

  #removePadding(): void {
    this.#padded?.style.removeProperty("padding-top");
    this.#padded = undefined;
  }

  #release({ target, pointerType }: PointerEvent): void {
    const left = target as Element;
    if (pointerType !== "mouse" || !left.matches(".view")) return;
    this.#hold(undefined);
    this.#removePadding();
    left.removeAttribute("data-roomy");
  }
}
