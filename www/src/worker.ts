// Runs the core off the main thread, so that typing never stalls.
import init, { Workbench } from "allocsim-wasm";
import type { FromWorker, Job, ToWorker } from "./engine";
import { messageOf } from "./values";

const post = (message: FromWorker): void => postMessage(message);
let workbench: Promise<Workbench>;

async function start(module: WebAssembly.Module): Promise<Workbench> {
  const { memory } = await init({ module_or_path: module });
  // The benchmark reads its size.
  Object.assign(self, { wasmMemory: memory });
  return new Workbench();
}

async function run(id: number, job: Job): Promise<unknown> {
  const bench = await workbench;
  for (const file of job.unread) {
    bench.read(file.id, file.name, new TextEncoder().encode(file.text), (progress) => post({ id, progress }));
  }
  const files = new Uint32Array(job.files);
  if (typeof job.query !== "string") return bench.draft(files, job.scenario, job.query.draftOf);
  return bench.answer(files, job.scenario, job.query);
}

onmessage = ({ data }: MessageEvent<ToWorker>): void => {
  if ("module" in data) workbench = start(data.module);
  else if ("forget" in data) void workbench.then((bench) => bench.forget(data.forget));
  else {
    run(data.id, data.job).then(
      (reply) => post({ id: data.id, reply }),
      (error: unknown) => post({ id: data.id, error: messageOf(error) }),
    );
  }
};
