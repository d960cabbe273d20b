// The one worker that all elements share. If it fails, its jobs fail, and the next job starts a new one.
import { startWorker } from "allocsim-assets";
import { load } from "./wasm";

type Bytes = Uint8Array<ArrayBuffer>;

/** `request` and `reply` are those of `www/model/src/protocol.rs`, as JSON. Each `client` has one job at a time. */
export interface Job {
  client: number;
  request: Bytes;
  texts: Bytes[];
}
export type ToWorker = { module: WebAssembly.Module } | { forget: number } | Job;
export type FromWorker = { client: number } & ({ progress: number } | { reply: Uint8Array } | { error: string });

interface Pending {
  resolve: (reply: Uint8Array | undefined) => void;
  reject: (error: Error) => void;
  progress: (done: number) => void;
}

/** The limits keep every job far below this, so a longer silence means that the browser has killed the worker. */
const SILENCE_MS = 90_000;
const NO_WORKER = "Its worker could not start, or has stopped.";

const pending = new Map<number, Pending>();
let worker: Worker | undefined;
let watchdog: number | undefined;

function restartWatchdog(): void {
  clearTimeout(watchdog);
  if (pending.size > 0) watchdog = window.setTimeout(() => stop("Its worker stopped answering."), SILENCE_MS);
}

/** Without a `failure`, the jobs under way come to no reply, and may be asked again. */
export function stop(failure?: string): void {
  worker?.terminate();
  worker = undefined;
  for (const job of pending.values()) {
    if (failure === undefined) job.resolve(undefined);
    else job.reject(new Error(failure));
  }
  pending.clear();
  restartWatchdog();
}

function receive({ data }: MessageEvent<FromWorker>): void {
  const job = pending.get(data.client);
  if ("error" in data) stop(`Its worker failed: ${data.error}.`);
  else if ("progress" in data) job?.progress(data.progress);
  else if (pending.delete(data.client)) job?.resolve(data.reply);
  restartWatchdog();
}

function start(): Worker {
  const started = startWorker();
  started.onmessage = receive;
  // A worker that a content security policy blocks gives only an empty event.
  started.onerror = () => stop(NO_WORKER);
  // The page says so itself if the module cannot be loaded.
  load().then(
    (module) => started.postMessage({ module } satisfies ToWorker),
    () => stop(),
  );
  return started;
}

/** Lets the worker's script arrive while the wasm does. */
export function prepare(): void {
  worker ??= start();
}

export async function ask(job: Job, progress: Pending["progress"]): Promise<Uint8Array | undefined> {
  prepare();
  await load();
  if (!worker) throw new Error(NO_WORKER);
  const transfer = job.texts.map((text) => text.buffer);
  worker.postMessage(job, transfer);
  return new Promise((resolve, reject) => {
    pending.set(job.client, { resolve, reject, progress });
    restartWatchdog();
  });
}

export function forget(client: number): void {
  worker?.postMessage({ forget: client } satisfies ToWorker);
}
