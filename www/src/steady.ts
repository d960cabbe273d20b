// An answer redraws around the control that changed it. This keeps that control, and the focus, where they were.
const CONTROLS = "button, input, select, textarea, a[href]";

type AfterRedraw = () => void;

const controlOf = (event: Event): HTMLElement | null => (event.target as Element).closest(CONTROLS);
const nameOf = (control: Element): string => control.ariaLabel ?? control.textContent;

/** The second click of a double click must not reach a control that the first one has put in its place. */
function guardDoubleClicks(root: HTMLElement): void {
  let first: Element | null = null;
  const guard = (event: MouseEvent): void => {
    const control = controlOf(event);
    if (event.detail < 2) first = control;
    else if (control && control !== first) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };
  root.addEventListener("mousedown", guard, true);
  root.addEventListener("click", guard, true);
}

/** When the control in use is removed, the focus goes to a new one of its name, or else to the nearest one left. */
function keepFocus(root: HTMLElement): AfterRedraw {
  // The control in use, then those after it, then those before it.
  let nearest: HTMLElement[] = [];
  const remember = (event: Event): void => {
    const control = controlOf(event);
    const all = [...(control?.closest(".main") ?? root).querySelectorAll<HTMLElement>(CONTROLS)];
    const at = all.indexOf(control as HTMLElement);
    nearest = at < 0 || control?.closest(".editor") ? [] : [...all.slice(at), ...all.slice(0, at).reverse()];
  };
  root.addEventListener("focusin", remember);
  root.addEventListener("click", remember, true);
  const forgetIfUserLeft = (): void => {
    if (nearest[0]?.isConnected && !root.matches(":focus-within")) nearest = [];
  };
  root.addEventListener("focusout", () => setTimeout(forgetIfUserLeft));
  return () => {
    if (nearest[0]?.isConnected !== false) return;
    const name = nameOf(nearest[0]);
    const namesakes = [...root.querySelectorAll<HTMLElement>(CONTROLS)].filter((control) => nameOf(control) === name);
    const candidates = [...namesakes.filter((namesake) => !nearest.includes(namesake)), ...nearest];
    const next = candidates.find((control) => control.isConnected && !control.matches(":disabled"));
    nearest = [];
    if (document.activeElement === document.body) next?.focus({ preventScroll: true });
  };
}

/** Scrolls as far as the row in use has moved. Where there is no room to, blank space makes up for it for a while. */
function keepPlace(root: HTMLElement): AfterRedraw {
  let held: { row: Element; top: number } | undefined;
  let gap: { block: HTMLElement; pixels: number } | undefined;
  const scrolled = (): void => hold(held?.row);
  const hold = (row: Element | null | undefined): void => {
    held = row?.isConnected && row.closest(".view") ? { row, top: row.getBoundingClientRect().top } : undefined;
    // The window hears of it only meanwhile, or it would keep a removed element alive.
    if (held) addEventListener("scroll", scrolled, true);
    else removeEventListener("scroll", scrolled, true);
  };
  const setGap = (block: HTMLElement | undefined, pixels: number): void => {
    gap?.block.style.removeProperty("padding-top");
    gap = block && pixels > 0 ? { block, pixels } : undefined;
    gap?.block.style.setProperty("padding-top", `${pixels}px`);
  };
  const restore = (): void => {
    if (!held?.row.isConnected) return;
    const { row, top } = held;
    const view = row.closest(".view");
    const moved = (): number => Math.round(row.getBoundingClientRect().top - top);
    const scroll = (): void => {
      for (const each of [view, window]) if (moved() !== 0) each?.scrollBy({ top: moved(), behavior: "instant" });
    };
    setGap(undefined, 0);
    scroll();
    if (moved() > 0) view?.setAttribute("data-roomy", "");
    scroll();
    setGap(row.closest<HTMLElement>(".entry > *, .view > *") ?? undefined, -moved());
    hold(row);
  };
  const release = ({ target, pointerType }: PointerEvent): void => {
    if (pointerType !== "mouse" || !(target as Element).matches(".view")) return;
    hold(undefined);
    setGap(undefined, 0);
    (target as Element).removeAttribute("data-roomy");
  };
  for (const type of ["pointerdown", "click", "keydown", "input"])
    root.addEventListener(type, (event) => hold(controlOf(event)), true);
  root.addEventListener("scroll", scrolled, true);
  root.addEventListener("wheel", () => hold(undefined), { passive: true });
  root.addEventListener("pointerleave", release, true);
  return restore;
}

/** Call it before the page is drawn into `root`, so that its listeners come first. */
export function keepSteady(root: HTMLElement): void {
  guardDoubleClicks(root);
  const afterRedraw = [keepFocus(root), keepPlace(root)];
  const observer = new MutationObserver(() => {
    for (const restore of afterRedraw) restore();
  });
  observer.observe(root, { childList: true, characterData: true, subtree: true });
}
