// What counts as a control.
export const CONTROLS = "button, input, select, textarea, a[href]";

export const controlOf = (event: Event): HTMLElement | null => (event.target as Element).closest(CONTROLS);
