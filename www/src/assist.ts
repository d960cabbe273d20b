// Completion and help in the editor. The core knows the fields, and this shows what it says.
import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  acceptCompletion,
} from "@codemirror/autocomplete";
import type { EditorState, Extension } from "@codemirror/state";
import {
  activateHover,
  closeHoverTooltip,
  closeHoverTooltips,
  EditorView,
  hasHoverTooltips,
  hoverTooltip,
  keymap,
} from "@codemirror/view";
import { prose } from "./prose";

/** `Completion` in `src/workbench/complete.rs`. */
interface Offer {
  label: string;
  help: string;
  isIgnored: boolean;
  above: string;
  below: string;
}

/** Each takes the text before a place, and the text after it. */
export interface Schemas {
  complete: (before: string, after: string) => Offer[];
  help: (before: string, after: string) => string | undefined;
}

/** How many characters the core sees on each side, so that a key costs the same in any file. */
const CONTEXT = 50_000;
const WORD = /(\w[\w./-]*)?/;
const KEY = /(\w[\w./-]*)["']?:/g;
/** How far from a place its key may start or end. */
const KEY_REACH = 200;

function around(state: EditorState, at: number): [string, string] {
  return [state.sliceDoc(Math.max(0, at - CONTEXT), at), state.sliceDoc(at, at + CONTEXT)];
}

function toCompletion({ label, help, isIgnored, above, below }: Offer): Completion {
  const insertSkeleton = (view: EditorView, _: Completion, from: number, to: number): void => {
    const changes = view.state.changes([
      { from: view.state.doc.lineAt(from).from, insert: above },
      { from, to, insert: label + below },
    ]);
    const selection = { anchor: changes.mapPos(to, 1) };
    view.dispatch({ changes, selection, scrollIntoView: true, userEvent: "input.complete" });
  };
  return {
    label,
    boost: isIgnored ? -50 : 0,
    info: help ? () => prose(help) : undefined,
    apply: below ? insertSkeleton : label,
  };
}

function complete(schemas: Schemas, context: CompletionContext): CompletionResult | null {
  const word = context.matchBefore(WORD);
  if (!word || (!word.text && !context.explicit) || context.state.readOnly) return null;
  const offers = schemas.complete(...around(context.state, context.pos));
  // Offering what is already typed would turn Enter into a choice.
  if (offers.some(({ label, below }) => label === word.text && !(below && context.explicit))) return null;
  return { from: word.from, options: offers.map(toCompletion) };
}

interface Explained {
  from: number;
  to: number;
  help: string;
}

/** The last key with help that starts on this line at or before `at`. */
function explain(schemas: Schemas, state: EditorState, at: number): Explained | undefined {
  const line = state.doc.lineAt(at);
  const start = Math.max(line.from, at - KEY_REACH);
  const keys = [...state.sliceDoc(start, Math.min(line.to, at + KEY_REACH)).matchAll(KEY)];
  for (const { index, 0: written, 1: key = "" } of keys.reverse()) {
    const from = start + index;
    const help = from <= at && schemas.help(...around(state, from + written.length));
    if (help) return { from, to: from + key.length, help };
  }
  return undefined;
}

export function assist(schemas: Schemas): Extension {
  const hover = hoverTooltip(
    ({ state }, at) => {
      const key = explain(schemas, state, at);
      if (!key || at > key.to) return null;
      const dom = document.createElement("div");
      dom.className = "cm-help";
      dom.append(prose(key.help));
      return { pos: key.from, end: key.to, create: () => ({ dom }) };
    },
    { hideOnChange: true },
  );
  const showHelp = (view: EditorView): boolean => {
    const { head } = view.state.selection.main;
    const line = view.state.doc.lineAt(head);
    // In the indentation, it is about the line's first key.
    const key = explain(schemas, view.state, Math.max(head, line.from + line.text.search(/\w|$/)));
    if (key) activateHover(view, key.from, 1, { tooltip: hover });
    view.dispatch({ effects: EditorView.announce.of(key?.help.replaceAll("`", "") ?? "No help for this line.") });
    return true;
  };
  const hideHelp = (view: EditorView): boolean => {
    if (!hasHoverTooltips(view.state)) return false;
    view.dispatch({ effects: closeHoverTooltips });
    return true;
  };
  return [
    autocompletion({ override: [(context) => complete(schemas, context)], icons: false }),
    hover,
    keymap.of([
      // Only while the list is open. Otherwise Tab leaves the editor.
      { key: "Tab", run: acceptCompletion },
      { key: "F1", run: showHelp },
      { key: "Escape", run: hideHelp },
    ]),
    EditorView.focusChangeEffect.of((_, isFocusing) => (isFocusing ? null : closeHoverTooltip(hover))),
    EditorView.contentAttributes.of({ "aria-description": "Ctrl+Space completes a field, and F1 explains it." }),
  ];
}
