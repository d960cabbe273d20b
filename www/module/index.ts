import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { wasm } from "allocsim-inline";
import init, { analyze as analyzeBytes } from "allocsim-wasm";
import { now } from "../src/clock";
import { fromBase64, toJson, toReport } from "../src/values";
import type { Report } from "./report.js";
import type { Scenario } from "./scenario.js";

export type * from "./report.js";
export type { Scenario };

let ready: Promise<unknown> | undefined;

/**
 * Simulates manifests, given as text or as a file's bytes. Bad input never throws: it gives diagnostics.
 *
 * `scenario` is a Scenario or its `spec`, and is followed instead of any Scenario in the text.
 */
export async function analyze(
  text: string | Uint8Array,
  scenario?: Scenario | { apiVersion: "allocsim/v1"; kind: "Scenario"; spec?: Scenario },
): Promise<Report> {
  if (typeof text !== "string" && !ArrayBuffer.isView(text))
    throw new TypeError("analyze() takes a string or a Uint8Array");
  await (ready ??= init({ module_or_path: fromBase64(wasm) }));
  const spec = scenario && "kind" in scenario ? scenario.spec : scenario;
  const document = scenario ? toJson({ apiVersion: "allocsim/v1", kind: "Scenario", spec }) : undefined;
  // The same decoding as the core's, which would add 125 kB to the wasm module that the page shares.
  const decoded = typeof text === "string" ? text : legacyHookDecode(text, "utf-8");
  return toReport(analyzeBytes(new TextEncoder().encode(decoded), document, now()));
}
