// An answer redraws around the control that changed it. This keeps that control, and the focus, where they were.
import { guardDoubleClicks } from "./double-click";
import { FocusKeeper } from "./focus";
import { PlaceKeeper } from "./place";

/** Call it before the page is drawn into `root`, so that its listeners come first. */
export function keepSteady(root: HTMLElement): void {
  guardDoubleClicks(root);
  const keepers = [new FocusKeeper(root), new PlaceKeeper(root)];
  const observer = new MutationObserver(() => {
    for (const keeper of keepers) keeper.afterRedraw();
  });
  observer.observe(root, { childList: true, characterData: true, subtree: true });
}
