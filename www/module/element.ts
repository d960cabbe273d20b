import type { Report } from "./report.js";

export interface AllocSimElement extends HTMLElement {
  /** The text, with the user's changes. Several files are joined with `---`. Setting it replaces the input. */
  value: string;
}

declare global {
  interface HTMLElementTagNameMap {
    "alloc-sim": AllocSimElement;
  }
  interface HTMLElementEventMap {
    report: CustomEvent<Report>;
  }
}
