// The element's files, from the folder that its script came from.
import type { Names } from "./names";

declare const NAMES: Names;
type Live = typeof import("../live");

const beside = (file: string): string => new URL(file, import.meta.url).href;
let failedImports = 0;

export function url(page: string): string {
  const file = NAMES.pages[page];
  return file ? beside(file) : "";
}

export async function importLive(): Promise<Live> {
  try {
    // A browser never asks again for a module that has failed.
    return (await import(beside(NAMES.live) + (failedImports ? `?${failedImports}` : ""))) as Live;
  } catch {
    failedImports++;
    // This script may be an old one from the cache, whose files are gone. A reload then gets the new one.
    await fetch(import.meta.url, { cache: "reload" }).catch(() => undefined);
    throw new Error("Its code could not be fetched. If the site has just been updated, reload the page.");
  }
}

export async function compileWasm(): Promise<WebAssembly.Module> {
  const response = await fetch(beside(NAMES.wasm));
  if (!response.ok) throw new Error(`Its code could not be fetched (HTTP ${response.status}).`);
  // Streaming needs this type, and not every static host knows it.
  return WebAssembly.compileStreaming(new Response(response.body, { headers: { "content-type": "application/wasm" } }));
}

export function startWorker(): Worker {
  const script = beside(NAMES.worker);
  if (new URL(script).origin === location.origin) return new Worker(script, { type: "module" });
  // A worker's own script must be of the page's origin, but what it imports need not be.
  const stub = new Blob([`import ${JSON.stringify(script)}`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(stub), { type: "module" });
}
