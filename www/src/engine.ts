// The one worker that all elements share. If it fails, its jobs fail, and the next job starts a new one.
import { startWorker } from "allocsim-assets";
import { load } from "./wasm";

/** One version of one file. The worker reads each version once. */
export interface InputFile {
  readonly id: number;
  readonly name: string;
  readonly text: string;
}

/** A `Query` from the Yew side as JSON, or a call for the draft to save. */
export type Query = string | { draftOf: string | undefined };
export interface Job {
  unread: InputFile[];
  files: number[];
  scenario: string | undefined;
  query: Query;
}
export type ToWorker = { module: WebAssembly.Module } | { forget: number } | { id: number; job: Job };
export type FromWorker = { id: number } & ({ progress: number } | { reply: unknown } | { error: string });

interface Pending {
  resolve: (reply: unknown) => void;
  reject: (error: Error) => void;
  progress?: (done: number) => void;
}

/** The limits keep every job far below this, so a longer silence means that the browser has killed the worker. */
const SILENCE_MS = 90_000;

const pending = new Map<number, Pending>();
const read = new Set<number>();
let worker: Worker | undefined;
let watchdog: number | undefined;
let lastId = 0;

export const inputFile = (name: string, text: string): InputFile => ({ id: ++lastId, name, text });

function watch(): void {
  clearTimeout(watchdog);
  if (pending.size > 0) watchdog = window.setTimeout(() => fail("Its worker stopped answering."), SILENCE_MS);
}

function fail(reason: string): void {
  worker?.terminate();
  worker = undefined;
  read.clear();
  for (const job of pending.values()) job.reject(new Error(reason));
  pending.clear();
}

function receive({ data }: MessageEvent<FromWorker>): void {
  const job = pending.get(data.id);
  if ("error" in data) fail(`Its worker failed: ${data.error}.`);
  else if ("progress" in data) job?.progress?.(data.progress);
  else if (pending.delete(data.id)) job?.resolve(data.reply);
  watch();
}

export async function ask(
  files: InputFile[],
  scenario: string | undefined,
  query: Query,
  progress?: Pending["progress"],
): Promise<unknown> {
  const compiled = await load();
  if (!worker) {
    worker = startWorker();
    worker.onmessage = receive;
    // A worker that a content security policy blocks gives only an empty event.
    worker.onerror = () => fail("Its worker could not start, or has stopped.");
    worker.postMessage({ module: compiled } satisfies ToWorker);
  }
  const id = ++lastId;
  const unread = files.filter((file) => !read.has(file.id));
  for (const file of unread) read.add(file.id);
  worker.postMessage({ id, job: { unread, files: files.map((file) => file.id), scenario, query } } satisfies ToWorker);
  return new Promise((resolve, reject) => {
    pending.set(id, { resolve, reject, progress });
    watch();
  });
}

export function forget(file: InputFile): void {
  if (read.delete(file.id)) worker?.postMessage({ forget: file.id } satisfies ToWorker);
}
