// The element's files, from inside its own script: for the one-file page, and for bundlers.
import assets from "allocsim-inline";
import { fromBase64 } from "../values";

const blobUrl = (text: string, type: string): string => URL.createObjectURL(new Blob([text], { type }));
let reference: string | undefined;

export function url(file: string): string {
  if (file === "codes.html") return (reference ??= blobUrl(assets.reference, "text/html"));
  return "";
}

export const importLive = (): Promise<typeof import("../live")> => import("../live");

export const compileWasm = (): Promise<WebAssembly.Module> => WebAssembly.compile(fromBase64(assets.wasm));

export const startWorker = (): Worker => new Worker(blobUrl(assets.worker, "text/javascript"));
