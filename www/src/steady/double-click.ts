import { controlOf } from "./controls";

/** The second click of a double click must not reach a control that the first one has put in its place. */
export function guardDoubleClicks(root: HTMLElement): void {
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
