// An answer redraws around the control that changed it. This keeps that control, and the focus, where the user has them.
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
  let nearest: HTMLElement[] = [];
  const note = (event: Event): void => {
    const control = controlOf(event);
    const all = [...(control?.closest(".main") ?? root).querySelectorAll<HTMLElement>(CONTROLS)];
    const at = all.indexOf(control as HTMLElement);
    nearest = at < 0 || control?.closest(".editor") ? [] : [...all.slice(at), ...all.slice(0, at).reverse()];
  };
  root.addEventListener("focusin", note);
  root.addEventListener("click", note, true);
  root.addEventListener("focusout", () =>
    setTimeout(() => nearest[0]?.isConnected && !root.matches(":focus-within") && (nearest = [])),
  );
  return () => {
    if (nearest[0]?.isConnected !== false) return;
    const name = nameOf(nearest[0]);
    const twins = [...root.querySelectorAll<HTMLElement>(CONTROLS)].filter((control) => nameOf(control) === name);
    const heirs = [...twins.filter((twin) => !nearest.includes(twin)), ...nearest];
    const heir = heirs.find((control) => control.isConnected && !control.matches(":disabled"));
    nearest = [];
    if (document.activeElement === document.body) heir?.focus({ preventScroll: true });
  };
}

/** Scrolls as far as the row in use has moved. Where there is no room to, a gap makes up for it until the pointer leaves. */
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
  const setGap = (block: HTMLElement, pixels: number): void => {
    block.style.paddingTop = pixels > 0 ? `${pixels}px` : "";
    gap = pixels > 0 ? { block, pixels } : undefined;
  };
  const release = (): void => {
    hold(undefined);
    if (gap) setGap(gap.block, 0);
  };
  for (const type of ["pointerdown", "keydown", "input"])
    root.addEventListener(type, (event) => hold(controlOf(event)), true);
  root.addEventListener("scroll", scrolled, true);
  root.addEventListener("wheel", () => hold(undefined), { passive: true });
  root.addEventListener("pointerleave", ({ target }) => (target as Element).matches(".view") && release(), true);

  return () => {
    if (!held?.row.isConnected) return;
    const { row, top } = held;
    const moved = (): number => Math.round(row.getBoundingClientRect().top - top);
    if (gap?.block.contains(row) && moved() > 0) setGap(gap.block, gap.pixels - moved());
    const view = row.closest(".view");
    for (const scroller of [view, window]) if (moved() !== 0) scroller?.scrollBy({ top: moved(), behavior: "instant" });
    const block = row.closest<HTMLElement>(".entry > *, .view > *");
    if (block && moved() < 0) setGap(block, (gap?.block === block ? gap.pixels : 0) - moved());
    hold(row);
  };
}

/** Call it before the page is drawn into `root`, so that its listeners come first. */
export function keepSteady(root: HTMLElement): void {
  guardDoubleClicks(root);
  const afterRedraw = [keepFocus(root), keepPlace(root)];
  const observer = new MutationObserver(() => afterRedraw.forEach((restore) => restore()));
  observer.observe(root, { childList: true, characterData: true, subtree: true });
}
