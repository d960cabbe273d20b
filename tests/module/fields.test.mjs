// A field that has entered the Report is promised. The published types are generated from the core's, so they list them all.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import ts from "typescript";
import { root } from "../browser/server.mjs";

const path = `${root}www/module/report.ts`;
const program = ts.createProgram([path], { strict: true, types: [] });
const checker = program.getTypeChecker();

/** A line for each value within `type`, such as `.fleets[].name string`. */
function fields(type, place) {
  if (type.isUnion()) return type.types.flatMap((member) => fields(member, place));
  if (checker.isArrayType(type) || checker.isTupleType(type)) {
    return checker.getTypeArguments(type).flatMap((item) => fields(item, `${place}[]`));
  }
  if (type.isIntersection() || type.flags & ts.TypeFlags.Object) {
    const named = type.getProperties().flatMap((own) => fields(checker.getTypeOfSymbol(own), `${place}.${own.name}`));
    const mapped = type.getStringIndexType();
    return mapped ? [...named, ...fields(mapped, `${place}.*`)] : named;
  }
  const isAbsent = type.flags & (ts.TypeFlags.Null | ts.TypeFlags.Undefined);
  return isAbsent ? [] : [`${place} ${checker.typeToString(checker.getBaseTypeOfLiteralType(type))}`];
}

test("the Report keeps each released field, with its type", () => {
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path)));
  const report = checker.getDeclaredTypeOfSymbol(exported.find(({ name }) => name === "Report"));
  const current = new Set(fields(report, ""));
  const released = readFileSync(`${root}tests/frozen/since-0.1/fields.txt`, "utf8").trim().split("\n");
  const lost = released.filter((field) => !current.has(field));
  assert.deepEqual(lost, []);
});
