// Runs the core off the main thread, so that typing never stalls.
import init, { decode, Workbench } from "allocsim-api";
import type { FromWorker, Job, ToWorker } from "./engine";
import { messageOf } from "./values";

const post = (message: FromWorker): void => postMessage(message);
let workbench: Promise<Workbench>;

async function run(id: number, job: Job): Promise<unknown> {
  const bench = await workbench;
  if ("bytes" in job) return decode(new Uint8Array(job.bytes));
  for (const file of job.unread) {
    bench.read(file.id, file.name, new TextEncoder().encode(file.text), (progress) => post({ id, progress }));
  }
  return bench.answer(new Uint32Array(job.files), job.scenario, job.query);
}

onmessage = ({ data }: MessageEvent<ToWorker>): void => {
  if ("module" in data) workbench = init({ module_or_path: data.module }).then(() => new Workbench());
  else if ("forget" in data) void workbench.then((bench) => bench.forget(data.forget));
  else {
    run(data.id, data.job).then(
      (reply) => post({ id: data.id, reply }),
      (error: unknown) => post({ id: data.id, error: messageOf(error) }),
    );
  }
};
