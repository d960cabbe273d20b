// What an element's author asks for. The browser and `allocsim render` read it, and hand it to the simulator, alike.
import type { PageHandle } from "allocsim-wasm";
import { contentOf } from "./content";

/** All that an answer depends on. `theme` and `height` are not among it. */
export interface Embedded {
  /** Addresses of YAML. */
  src?: string;
  baseline?: string;
  scenario?: string;
  view?: string;
  entry?: string;
  views: string;
  figure: string;
  isReadOnly: boolean;
  showsEditor: boolean;
  text: string;
}

export const isOn = (element: Element, attribute: string): boolean =>
  (element.getAttribute(attribute) ?? "false") !== "false";

/** `value` is the text that was given as such, which goes before `src` and the content. */
export function embeddedIn(element: Element, value: string | undefined): Embedded {
  const attribute = (name: string): string | undefined => element.getAttribute(name) ?? undefined;
  const src = value === undefined ? attribute("src") : undefined;
  return {
    src,
    baseline: attribute("baseline"),
    scenario: attribute("scenario"),
    view: attribute("view"),
    entry: attribute("entry"),
    views: attribute("views") ?? "",
    figure: attribute("figure") ?? "",
    isReadOnly: isOn(element, "readonly"),
    showsEditor: isOn(element, "editor"),
    text: value ?? (src === undefined ? contentOf(element) : ""),
  };
}

/** A rendered answer carries this, and counts only for an element that gives the same. */
export const keyOf = ({ text, ...attributes }: Embedded): string => `${JSON.stringify(attributes)}\n${text}`;

/** `text` and `baseline` are what the addresses hold, if there are any. */
export function load(simulator: PageHandle, embedded: Embedded, text = embedded.text, baseline?: string): void {
  simulator.load(text, baseline, embedded.scenario, embedded.view, embedded.entry);
  simulator.narrow(embedded.views, embedded.figure);
}

/** Resolves once all that has been sent is answered and drawn. */
export const settled = (simulator: PageHandle): Promise<void> =>
  new Promise((resolve) => simulator.onceSettled(resolve));
