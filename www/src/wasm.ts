// The wasm module: fetched and compiled once, for all elements and for their worker.
import { compileWasm } from "allocsim-assets";
import init from "allocsim-wasm";

let loading: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const module = await compileWasm();
  await init({ module_or_path: module });
  return module;
}

/** After a failure, the next call tries again. */
export function load(): Promise<WebAssembly.Module> {
  return (loading ??= compile().catch((error: unknown) => {
    loading = undefined;
    throw error;
  }));
}
