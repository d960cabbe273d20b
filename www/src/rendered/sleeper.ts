// A rendered answer, until the live one takes its place. It calls for that when touched, and notes each touch for it.
import { Hint } from "./hint";

/** What is dragged across, and so must be laid out to make sense of a pointer. */
export const SURFACES = ".splitter, :is(.stage-chart, .stage-clusters) .plot-area";
const CONTROLS = `button, input, select, textarea, .segment, ${SURFACES}`;
const EVENTS = ["pointerdown", "pointermove", "pointerup", "click", "keydown", "input", "change", "focusin", "blur"];
/** How long after a finger has lifted its click may come. */
const TAP_MS = 400;

export type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

export interface Touch {
  control: Element;
  event: Event;
  /** What a field held after the event. */
  value?: string;
}

function isChanged(field: Field): boolean {
  if (field instanceof HTMLSelectElement) return field.selectedOptions[0]?.defaultSelected === false;
  // A slider rounds what is written to its steps.
  const asWritten = Object.assign(field.cloneNode() as typeof field, { value: field.defaultValue });
  return field.value !== asWritten.value;
}

export class Sleeper {
  readonly touches: Touch[] = [];
  readonly hint: Hint;
  /** The element under a pointer that is down. */
  pressed?: Element;
  /** Whether the element's input has changed since this was rendered. */
  isOutdated = false;
  /** Is called after each event. */
  onEvent?: () => void;
  /** Whether a list of choices may be open, which would close if its control were replaced. */
  #isChoosing = false;
  #hasFailed = false;
  readonly #listening = new AbortController();

  constructor(
    readonly root: HTMLElement,
    readonly wake: () => void,
  ) {
    this.hint = new Hint(root);
    const options = { capture: true, signal: this.#listening.signal };
    for (const type of EVENTS) root.addEventListener(type, (event) => this.#hear(event), options);
    if (!root.querySelector(".page")) return;
    this.#catchFiles(options);
    // Nothing is saved until the simulator runs.
    addEventListener("beforeunload", (event) => root.matches(".behind") && event.preventDefault(), options);
  }

  /** What `keyOf` gave for the element that it was rendered for. */
  get key(): string | undefined {
    return this.root.dataset.input;
  }

  /** Whether it may stay until it is touched. An answer that was made for another time must be made again. */
  get canWait(): boolean {
    return !this.root.dataset.at && !this.isOutdated && this.touches.length === 0;
  }

  /** The full page's example stays hidden until it is known that no link or draft is to be shown. */
  get isVeiled(): boolean {
    return this.root.matches(":not(.first-visit)") && this.root.querySelector(".page") !== null;
  }

  unveil(): void {
    this.root.classList.add("first-visit");
  }

  /** Whether the reader is in the middle of something that needs these very elements. */
  get isHeld(): boolean {
    return !this.isOutdated && (this.pressed !== undefined || this.#isChoosing);
  }

  /** Notes what the reader did before this script ran. */
  catchUp(): void {
    for (const control of this.root.querySelectorAll<Field>("input, textarea, select")) {
      if (!isChanged(control)) continue;
      for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
    }
    const focused = this.root.querySelector(`:is(${CONTROLS}):focus`);
    if (focused) this.#wakeAt(focused);
  }

  outdate(): void {
    this.isOutdated = true;
    this.touches.length = 0;
    this.root.classList.add("outdated");
    this.root.querySelector(".answer")?.setAttribute("aria-busy", "true");
    this.onEvent?.();
  }

  /** Typed text stays, and counts if a later try succeeds. A click would come as a surprise by then. */
  fail(problem: string): void {
    this.#hasFailed = true;
    this.root.classList.add("failed");
    this.touches.splice(0, Infinity, ...this.touches.filter(({ event }) => /input|change|blur/.test(event.type)));
    this.root.querySelector(".answer")?.setAttribute("aria-busy", "false");
    const stale = this.root.dataset.at ? "is for the day on which the site was built" : "does not follow the controls";
    this.hint.sayFailed(`allocsim could not load, so this answer ${stale}. ${problem}`);
  }

  stop(): void {
    this.#listening.abort();
  }

  #hear(event: Event): void {
    const target = event.target as Element;
    const isDrag = event instanceof PointerEvent && event.type !== "click" && this.pressed !== undefined;
    if (event.type === "pointerdown" && (event as PointerEvent).button === 0) this.#press(target);
    const control = (isDrag ? this.pressed : target)?.closest(CONTROLS);
    if (control && !control.matches(":disabled") && !this.isOutdated) this.#touch(control, event, isDrag);
    this.onEvent?.();
  }

  #touch(control: Element, event: Event, isDrag: boolean): void {
    const isHover = event.type === "pointermove" && !isDrag;
    if (control.matches("select") && /focusin|pointerdown/.test(event.type)) this.#isChoosing = true;
    if (/change|blur/.test(event.type)) this.#isChoosing = false;
    // Such a field holds one line, and Enter commits it.
    if ((event as KeyboardEvent).key === "Enter" && control.matches(".wrapped textarea")) event.preventDefault();
    // The file picker has opened already, and a key on a button comes again as its click.
    const isSpent =
      (event.type === "click" && control.matches("[type=file]")) ||
      (event.type === "keydown" && control.matches("button"));
    if (!isHover && !isSpent) this.#note({ control, event, value: (control as Field).value });
    const isRetry = /click|input/.test(event.type);
    if (event.type !== "blur" && (!this.#hasFailed || isRetry)) this.#wakeAt(control);
  }

  #note(touch: Touch): void {
    this.touches.push(touch);
    if (/input|drop/.test(touch.event.type)) this.root.classList.add("behind");
    if (!this.#hasFailed) this.root.querySelector(".answer")?.setAttribute("aria-busy", "true");
  }

  /** The pointer may come up anywhere, or unseen, as over a list of choices. */
  #press(target: Element): void {
    this.pressed = target;
    const press = new AbortController();
    const release = (event: PointerEvent): void => {
      // The window also hears what is replayed.
      if (!event.isTrusted) return;
      if (event.type === "pointermove" && event.buttons) {
        if (!event.composedPath().includes(this.root)) this.#hear(event);
        return;
      }
      press.abort();
      const afterClick = (): void => {
        if (this.pressed === target) this.pressed = undefined;
        this.onEvent?.();
      };
      setTimeout(afterClick, event.pointerType === "touch" ? TAP_MS : 0);
    };
    for (const type of ["pointerup", "pointercancel", "pointermove"] as const)
      addEventListener(type, release, { capture: true, signal: press.signal });
  }

  /** Otherwise the browser would leave the page for a dropped file. Its files can be taken only during the event. */
  #catchFiles(options: AddEventListenerOptions): void {
    this.root.addEventListener("dragover", (event) => event.preventDefault(), options);
    const drop = (event: DragEvent): void => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      const dataTransfer = new DataTransfer();
      for (const file of event.dataTransfer.files) dataTransfer.items.add(file);
      const control = this.root.querySelector(".panes");
      if (control) this.#note({ control, event: new DragEvent("drop", { bubbles: true, dataTransfer }) });
    };
    this.root.addEventListener("drop", drop, options);
  }

  #wakeAt(control: Element): void {
    this.#hasFailed = false;
    this.hint.sayLoading(control);
    this.wake();
  }
}
