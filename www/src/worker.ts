// Runs the core off the main thread, so that typing never stalls.
import init, { ElementWorker } from "allocsim-wasm";
import type { FromWorker, Job, ToWorker } from "./engine";
import { messageOf } from "./values";

const post = (message: FromWorker): void => postMessage(message);
const workers = new Map<number, ElementWorker>();
let started: Promise<void>;

async function start(module: WebAssembly.Module): Promise<void> {
  const { memory } = await init({ module_or_path: module });
  // The benchmark reads its size.
  Object.assign(self, { wasmMemory: memory });
}

async function run({ client, request, texts }: Job): Promise<void> {
  try {
    await started;
    const worker = workers.get(client) ?? new ElementWorker();
    workers.set(client, worker);
    post({ client, reply: worker.answer(request, texts, (progress) => post({ client, progress })) });
  } catch (error) {
    post({ client, error: messageOf(error) });
  }
}

async function forget(client: number): Promise<void> {
  await started;
  workers.get(client)?.free();
  workers.delete(client);
}

onmessage = ({ data }: MessageEvent<ToWorker>): void => {
  if ("module" in data) started = start(data.module);
  else if ("forget" in data) void forget(data.forget);
  else void run(data);
};
