// Conversions at the edge of the wasm modules.

import type { Report } from "../module/report";

export const toReport = (fromCore: unknown): Report => plain(fromCore) as Report;

/** Turns the core's `Map`s into plain objects, in place. */
function plain(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    value.forEach((member, index) => (value[index] = plain(member)));
    return value;
  }
  // fromEntries makes even `__proto__` an ordinary key.
  const object = (value instanceof Map ? Object.fromEntries(value) : value) as Record<string, unknown>;
  for (const key of Object.keys(object)) {
    const member = object[key];
    if (typeof member === "object") object[key] = plain(member);
  }
  return object;
}

/** Like `JSON.stringify`, and writes a `BigInt` as the number that it is. */
export function toJson(value: unknown, indent?: number): string {
  const mark = `bigint-${Math.random().toString(36).slice(2)}`;
  const marked = JSON.stringify(
    value,
    (_, member: unknown) => (typeof member === "bigint" ? `${mark}${member}` : member),
    indent,
  );
  return marked.replace(new RegExp(`"${mark}(-?\\d+)"`, "g"), "$1");
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** As in kubectl, a byte order mark selects UTF-16, and anything else is UTF-8. */
export const readText = (blob: Blob): Promise<string> =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(reader.error?.message));
    reader.readAsText(blob, "utf-8");
  });

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
