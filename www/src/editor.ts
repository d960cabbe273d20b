// CodeMirror. It is loaded only when an editor is shown, and keeps no history: the draft has that.
import { defaultKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic as Mark, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, type Text } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  type ViewUpdate,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Diagnostic } from "../module/report";
import { assist, type Schemas } from "./assist";
import { prose } from "./prose";

/** `Typed` in `www/model/src/typing.rs`. */
interface Change {
  from: number;
  to: number;
  insert: string;
}

export interface Callbacks extends Schemas {
  /** `continues` tells whether the changes go on with a run of typing, which is undone as one. */
  typed: (changes: Change[], continues: boolean) => void;
  fix: (finding: number) => void;
}

/** A longer pause ends a run of typing. */
const RUN_MS = 500;
const KEYSTROKES = ["input.type", "delete.backward", "delete.forward"];

/** In a longer file, highlighting would parse for more than a frame after each key. */
const HIGHLIGHTED_CHARACTERS = 200_000;
const language = new Compartment();
const highlighted = yaml();
const plain: Extension = [];
const languageFor = (length: number): Extension => (length > HIGHLIGHTED_CHARACTERS ? plain : highlighted);
const followLength = EditorState.transactionExtender.of(({ startState, newDoc }) => {
  const wanted = languageFor(newDoc.length);
  return wanted === language.get(startState) ? null : { effects: language.reconfigure(wanted) };
});

/** The core counts columns in characters, and CodeMirror in UTF-16 units. */
function offset(doc: Text, line: number, column: number): number {
  const { from, text } = doc.line(Math.min(line, doc.lines));
  let units = 0;
  for (let seen = 1; seen < column && units < text.length; seen++)
    units += (text.codePointAt(units) ?? 0) > 0xffff ? 2 : 1;
  return from + units;
}

export class Editor {
  readonly #view: EditorView;
  readonly #callbacks: Callbacks;
  readonly #readOnly = new Compartment();
  /** Where the cursor was in each file that has been on show. */
  readonly #cursors = new Map<string, number>();
  #file = "";
  /** Whether the change under way comes from the draft, which must not hear it back as typing. */
  #isSyncing = false;
  #runEnds = 0;
  /** The text area that stood in for this, if the user is in it. */
  #takesOver: HTMLTextAreaElement | null;

  constructor(parent: Element, callbacks: Callbacks) {
    this.#callbacks = callbacks;
    this.#takesOver = parent.parentElement?.querySelector("textarea:focus") ?? null;
    this.#view = new EditorView({ parent, root: parent.getRootNode() as ShadowRoot });
  }

  #createState(doc: string, isReadOnly: boolean): EditorState {
    const extensions = [
      lineNumbers(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      language.of(languageFor(doc.length)),
      followLength,
      syntaxHighlighting(classHighlighter),
      assist(this.#callbacks),
      // Tab is left alone, so that the keyboard can leave the editor.
      keymap.of([...defaultKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "Manifests, as YAML or JSON", tabindex: "0" }),
      // A dropped file is opened by the page, not pasted.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of((update) => this.#reportTyping(update)),
      this.#readOnly.of(EditorState.readOnly.of(isReadOnly)),
    ];
    return EditorState.create({ doc, extensions });
  }

  #reportTyping({ changes, docChanged, selectionSet, transactions }: ViewUpdate): void {
    if (!docChanged && !selectionSet) return;
    const isKeystroke = transactions.every((each) => KEYSTROKES.some((event) => each.isUserEvent(event)));
    const continues = isKeystroke && performance.now() < this.#runEnds;
    this.#runEnds = isKeystroke ? performance.now() + RUN_MS : 0;
    if (!docChanged || this.#isSyncing) return;
    const typed: Change[] = [];
    changes.iterChanges((from, to, _from, _to, insert) => typed.push({ from, to, insert: insert.toString() }));
    this.#callbacks.typed(typed, continues);
  }

  /** `file` tells it from the other files of all drafts. */
  open(file: string, text: string): void {
    const view = this.#view;
    this.#cursors.set(this.#file, view.state.selection.main.head);
    this.#file = file;
    view.setState(this.#createState(text, view.state.readOnly));
    const anchor = Math.min(this.#cursors.get(file) ?? 0, view.state.doc.length);
    view.dispatch({ selection: { anchor } });
    view.scrollDOM.scrollTop = 0;
    this.#reveal(anchor);
    if (this.#takesOver) this.#takeOver(this.#takesOver);
  }

  #takeOver({ selectionStart, selectionEnd }: HTMLTextAreaElement): void {
    this.#takesOver = null;
    const { length } = this.#view.state.doc;
    const [anchor, head] = [Math.min(selectionStart, length), Math.min(selectionEnd, length)];
    this.#view.dispatch({ selection: { anchor, head } });
    this.#reveal(head);
    this.#view.focus();
  }

  /** A change that was not typed: a control's, or an Undo. */
  change(from: number, to: number, insert: string): void {
    const changes = this.#view.state.changes({ from, to, insert });
    this.#isSyncing = true;
    this.#view.dispatch({ changes, selection: { anchor: changes.mapPos(to, 1) } });
    this.#isSyncing = false;
    this.#reveal(from);
  }

  setReadOnly(isReadOnly: boolean): void {
    this.#view.dispatch({ effects: this.#readOnly.reconfigure(EditorState.readOnly.of(isReadOnly)) });
  }

  /** Scrolls the editor alone: the page must stay where the user's pointer is. */
  #reveal(position: number): void {
    const { scrollDOM } = this.#view;
    const { top, bottom } = this.#view.lineBlockAt(position);
    if (top < scrollDOM.scrollTop || bottom > scrollDOM.scrollTop + scrollDOM.clientHeight)
      scrollDOM.scrollTop = top - scrollDOM.clientHeight / 2;
  }

  mark(findings: Diagnostic[]): void {
    const { state } = this.#view;
    const mark = (finding: Diagnostic, index: number): Mark => ({
      from: offset(state.doc, finding.line, finding.column),
      to: offset(state.doc, finding.endLine, finding.endColumn),
      severity: finding.severity,
      message: `${finding.message}\n${finding.cure}`,
      renderMessage: () => {
        const both = prose(finding.message);
        both.append("\n", prose(finding.cure));
        return both;
      },
      actions:
        finding.fix && !state.readOnly
          ? [{ name: finding.fix.title.replaceAll("`", ""), apply: () => this.#callbacks.fix(index) }]
          : [],
    });
    this.#view.dispatch(setDiagnostics(state, findings.map(mark)));
  }

  select(line: number, column: number, endLine: number, endColumn: number): void {
    const { doc } = this.#view.state;
    const selection = { anchor: offset(doc, line, column), head: offset(doc, endLine, endColumn) };
    this.#view.dispatch({ selection, effects: EditorView.scrollIntoView(selection.anchor, { y: "center" }) });
    this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }
}
