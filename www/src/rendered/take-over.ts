// Puts the live answer in the place of the rendered one, with all that the reader has done to that meanwhile.
import { type Field, type Sleeper, SURFACES, type Touch } from "./sleeper";

/** These may change which controls there are, so the next touch waits for their answer. */
const AWAITED = ["click", "change", "keydown", "blur", "drop"];

function nameOf(element: Element): string | null {
  const unlabelled = element.matches("button, .segment") ? element.textContent : element.getAttribute("class");
  return element.getAttribute("aria-label") ?? unlabelled;
}

/** Finds each rendered element's counterpart by name, since the two trees may come of different days or releases. */
class Twins {
  readonly #known = new Map<Element, Element>();

  constructor(
    readonly rendered: Element,
    readonly live: Element,
  ) {}

  /** The one that has its name now. If they differ in number, there is no telling which it is. */
  namesake(element: Element): Element | undefined {
    const among = (root: Element): Element[] =>
      [...root.querySelectorAll(element.localName)].filter((other) => nameOf(other) === nameOf(element));
    const [before, now] = [among(this.rendered), among(this.live)];
    const twin = before.length === now.length ? now[before.indexOf(element)] : undefined;
    if (twin) this.#known.set(element, twin);
    return twin;
  }

  /** The same, or one that it was before a touch changed its name. */
  of(element: Element): Element | undefined {
    const known = this.#known.get(element);
    return this.namesake(element) ?? (known && this.live.contains(known) ? known : undefined);
  }
}

function replay({ control, event, value }: Touch, twins: Twins): void {
  // A button that has come to mean something else must not be pressed.
  const twin = event.type === "click" ? twins.namesake(control) : twins.of(control);
  if (!twin) return;
  if (event.type === "input") {
    const { files } = control as HTMLInputElement;
    Object.assign(twin, files ? { files } : { value });
  }
  const SameKind = event.constructor as typeof Event;
  twin.dispatchEvent(new SameKind(event.type, event));
}

/** What the browser keeps, and no event has told the live answer. */
function carryPlace(twins: Twins): void {
  for (const element of twins.rendered.querySelectorAll("details[open]")) twins.of(element)?.setAttribute("open", "");
  for (const element of twins.rendered.querySelectorAll("*")) {
    const { scrollTop: top, scrollLeft: left } = element;
    if (top || left) twins.of(element)?.scrollTo({ top, left, behavior: "instant" });
  }
}

function carryFocus(twins: Twins): void {
  const focused = twins.rendered.querySelector(":focus");
  const twin = focused && (twins.of(focused) as HTMLElement | undefined);
  if (!twin) return;
  twin.focus({ preventScroll: true });
  const { selectionStart, selectionEnd, selectionDirection, value } = focused as HTMLInputElement;
  if (typeof selectionStart === "number" && (twin as Field).value === value)
    (twin as HTMLInputElement).setSelectionRange(selectionStart, selectionEnd, selectionDirection ?? undefined);
}

/** `live` is not in the document yet. Afterwards it is, and the rendered answer can go. */
export async function takeOver(sleeper: Sleeper, live: HTMLElement, settled: () => Promise<void>): Promise<void> {
  const twins = new Twins(sleeper.root, live);
  // A drag belongs to the element on which it began, so the rendered answer stays on top, unseen, until it ends.
  const showLive = (): void => {
    if (live.parentNode) return;
    sleeper.root.classList.add("cover");
    sleeper.root.before(live);
    carryPlace(twins);
  };
  let lastClick: Touch | undefined;
  sleeper.hint.hide();
  while (sleeper.touches.length > 0 || sleeper.isHeld) {
    const touch = sleeper.touches.shift();
    if (touch?.event.type === "click" && sleeper.touches.length === 0 && !sleeper.isHeld) {
      lastClick = touch;
    } else if (touch) {
      if (touch.control.matches(SURFACES)) showLive();
      replay(touch, twins);
      if (AWAITED.includes(touch.event.type)) await settled();
    } else {
      if (sleeper.pressed?.matches("[type=range]")) showLive();
      await new Promise<void>((resolve) => (sleeper.onEvent = resolve));
    }
  }
  sleeper.stop();
  showLive();
  carryFocus(twins);
  // It waits for the live answer to be on show, since it may move the focus.
  if (lastClick) replay(lastClick, twins);
}
