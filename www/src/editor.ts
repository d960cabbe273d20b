// CodeMirror. It is loaded only when an editor is shown.
import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory, undo } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic as Mark, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Text, Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Diagnostic } from "../module/report";
import type { InputFile } from "./engine";

interface Callbacks {
  typed: (text: string) => void;
  fix: (finding: number) => void;
  complete: (before: string) => string[];
}

/** The core counts columns in characters, and CodeMirror in UTF-16 units. */
function offset(doc: Text, line: number, column: number): number {
  const { from, text } = doc.line(Math.min(line, doc.lines));
  let units = 0;
  for (let seen = 1; seen < column && units < text.length; seen++)
    units += (text.codePointAt(units) ?? 0) > 0xffff ? 2 : 1;
  return from + units;
}

/** The one stretch in which two texts differ. */
function difference(old: string, text: string): { from: number; to: number; insert: string } {
  const shorter = Math.min(old.length, text.length);
  let [from, tail] = [0, 0];
  while (from < shorter && old[from] === text[from]) from++;
  while (tail < shorter - from && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

export class Editor {
  readonly #view: EditorView;
  readonly #callbacks: Callbacks;
  readonly #readOnly = new Compartment();
  /** The other files, each with its undo history. */
  readonly #parked = new Map<string, EditorState>();
  #name?: string;
  #text?: string;
  #marked?: unknown;
  #showing = false;
  #gestureTime = 0;

  constructor(parent: Element, callbacks: Callbacks) {
    this.#callbacks = callbacks;
    this.#view = new EditorView({ parent, root: parent.getRootNode() as ShadowRoot });
  }

  #create(doc: string): EditorState {
    const extensions = [
      lineNumbers(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      history({
        joinToEvent: (transaction, adjacent) =>
          adjacent || transaction.annotation(Transaction.time) === this.#gestureTime,
      }),
      yaml(),
      syntaxHighlighting(classHighlighter),
      autocompletion({ override: [(context) => this.#complete(context)], icons: false }),
      // Tab is left alone, so that the keyboard can leave the editor.
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "Manifests, as YAML or JSON", tabindex: "0" }),
      // A dropped file is opened by the page, not pasted.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of((update) => update.docChanged && !this.#showing && this.#emit(update.state.doc)),
      this.#readOnly.of([]),
    ];
    return EditorState.create({ doc, extensions });
  }

  #emit(doc: Text): void {
    this.#text = doc.sliceString(0, doc.length, this.#text?.includes("\r\n") ? "\r\n" : "\n");
    this.#callbacks.typed(this.#text);
  }

  #complete(context: CompletionContext): CompletionResult | null {
    const word = context.matchBefore(/[\w./]*/);
    if (!word || (!word.text && !context.explicit)) return null;
    const labels = this.#callbacks.complete(context.state.sliceDoc(Math.max(0, context.pos - 50_000), context.pos));
    // Offering what is already typed would turn Enter into a choice.
    if (labels.includes(word.text)) return null;
    return { from: word.from, options: labels.map((label) => ({ label })) };
  }

  show(file: InputFile, readOnly: boolean, joined: boolean): void {
    const view = this.#view;
    if (file.name !== this.#name) {
      if (this.#name !== undefined) this.#parked.set(this.#name, view.state);
      view.setState(this.#parked.get(file.name) ?? this.#create(file.text));
      [this.#name, this.#text, this.#marked] = [file.name, undefined, undefined];
    }
    if (file.text !== this.#text) {
      this.#text = file.text;
      this.#replace(file.text.replace(/\r\n?/g, "\n"), joined);
    }
    if (readOnly !== view.state.readOnly)
      view.dispatch({ effects: this.#readOnly.reconfigure(EditorState.readOnly.of(readOnly)) });
  }

  /** The history joins changes that are close in time, so all of one drag get the time of its first. */
  #replace(text: string, joined: boolean): void {
    const changes = difference(this.#view.state.doc.toString(), text);
    if (changes.from === changes.to && !changes.insert) return;
    if (!joined) this.#gestureTime = performance.now();
    const annotations = [Transaction.time.of(this.#gestureTime), ...(joined ? [] : [isolateHistory.of("before")])];
    const isSmall = changes.to - changes.from < 200 && changes.from > 0;
    this.#showing = true;
    this.#view.dispatch({ changes, annotations });
    this.#showing = false;
    if (isSmall) this.#reveal(changes.from);
  }

  /** Scrolls the editor alone: the page must stay where the user's pointer is. */
  #reveal(position: number): void {
    const { scrollDOM } = this.#view;
    const { top, bottom } = this.#view.lineBlockAt(position);
    if (top < scrollDOM.scrollTop || bottom > scrollDOM.scrollTop + scrollDOM.clientHeight)
      scrollDOM.scrollTop = top - scrollDOM.clientHeight / 2;
  }

  mark(findings: Diagnostic[]): void {
    if (findings === this.#marked) return;
    this.#marked = findings;
    const { state } = this.#view;
    const mark = (finding: Diagnostic, index: number): Mark => ({
      from: offset(state.doc, finding.line, finding.column),
      to: offset(state.doc, finding.endLine, finding.endColumn),
      severity: finding.severity,
      message: `${finding.message}\n${finding.cure}`,
      actions:
        finding.fix && !state.readOnly
          ? [{ name: finding.fix.title.replaceAll("`", ""), apply: () => this.#callbacks.fix(index) }]
          : [],
    });
    const marks = findings.flatMap((finding, index) => (finding.file === this.#name ? [mark(finding, index)] : []));
    this.#view.dispatch(setDiagnostics(state, marks));
  }

  select(line: number, column: number, endLine: number, endColumn: number): void {
    const { doc } = this.#view.state;
    const selection = { anchor: offset(doc, line, column), head: offset(doc, endLine, endColumn) };
    this.#view.dispatch({ selection, effects: EditorView.scrollIntoView(selection.anchor, { y: "center" }) });
    this.#view.focus();
  }

  undo(): void {
    undo(this.#view);
  }

  destroy(): void {
    this.#view.destroy();
  }
}
