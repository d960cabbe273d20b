import init, { analyze as analyzeBytes } from "allocsim-wasm";
import wasm from "allocsim-wasm-bytes";
import { unpack } from "../src/lzma";
import { fromBase64, toJson, toReport } from "../src/values";
import type * as Declared from "./index";

let ready: Promise<unknown> | undefined;

export const analyze: typeof Declared.analyze = async (text, scenario) => {
  if (typeof text !== "string" && !ArrayBuffer.isView(text))
    throw new TypeError("analyze() takes a string or a Uint8Array");
  await (ready ??= init({ module_or_path: unpack(fromBase64(wasm)) }));
  const spec = scenario && "kind" in scenario ? scenario.spec : scenario;
  const document = scenario ? toJson({ apiVersion: "allocsim/v1", kind: "Scenario", spec }) : undefined;
  return toReport(analyzeBytes(typeof text === "string" ? new TextEncoder().encode(text) : text, document));
};
