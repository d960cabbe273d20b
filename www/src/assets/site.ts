// The element's files, from the folder that its script came from.

export const url = (file: string): string => new URL(file, import.meta.url).href;

export async function compileWasm(): Promise<WebAssembly.Module> {
  const response = await fetch(url("allocsim.wasm"));
  if (!response.ok) throw new Error(`Its code could not be fetched (HTTP ${response.status}).`);
  // Streaming needs this type, and not every static host knows it.
  return WebAssembly.compileStreaming(new Response(response.body, { headers: { "content-type": "application/wasm" } }));
}

export function startWorker(): Worker {
  const script = url("worker.js");
  if (new URL(script).origin === location.origin) return new Worker(script, { type: "module" });
  // A worker's own script must be of the page's origin, but what it imports need not be.
  const stub = new Blob([`import ${JSON.stringify(script)}`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(stub), { type: "module" });
}
