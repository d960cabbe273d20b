// What makes an embed untrue, or other than its author meant.
import type { Diagnostic } from "../module/report";

export interface Problem {
  severity: "error" | "warning";
  message: string;
}

export const error = (message: string): Problem => ({ severity: "error", message });
export const warning = (message: string): Problem => ({ severity: "warning", message });

const EXPECT_ERROR = "expect-error";
const OWN = "value src baseline view views figure entry height scenario theme editor readonly page opens-on-example";
/** Those that HTML allows on any element. */
const GENERAL = /^(id|class|style|title|lang|dir|role|slot|part|hidden|inert|tabindex|translate|(data|aria)-.*|on.*)$/;

/** A forgotten `---` is only a warning to kubectl, but here it may take the expectations away. */
const isError = ({ severity, code }: Diagnostic): boolean => severity === "error" || code === "missing-separator";

const worded = ({ code, line, message, cure }: Diagnostic, source: string): string =>
  `${message} ${cure} [${code}, line ${line} of ${source}]`;

/** `expect-error` accepts any error, or with codes in it, those. It fails in its turn once such an error is gone. */
export function inYaml(element: Element, diagnostics: Diagnostic[], source: string): Problem[] {
  const errors = diagnostics.filter(isError);
  const warnings = diagnostics.filter((finding) => finding.severity === "warning" && !isError(finding));
  const expected = element.getAttribute(EXPECT_ERROR);
  const codes = expected?.split(/[\s,]+/).filter((code) => code !== "" && code !== "true") ?? [];
  const acceptsAny = expected !== null && codes.length === 0;
  const unexpected = acceptsAny ? [] : errors.filter(({ code }) => !codes.includes(code));
  const absent = codes.filter((code) => !errors.some((finding) => finding.code === code));
  return [
    ...(acceptsAny && errors.length === 0 ? [error(`It has \`${EXPECT_ERROR}\`, but shows no error.`)] : []),
    ...absent.map((code) => error(`It expects the error \`${code}\`, but does not show it.`)),
    ...unexpected.map((finding) => error(worded(finding, source))),
    ...warnings.map((finding) => warning(worded(finding, source))),
  ];
}

/** A baseline may well fail its expectations, but it must read. */
export const inBaseline = (diagnostics: Diagnostic[], source: string): Problem[] =>
  diagnostics
    .filter((finding) => isError(finding) && !finding.code.startsWith("expectation-"))
    .map((finding) => error(worded(finding, source)));

export function inAttributes(element: Element): Problem[] {
  const known = [...OWN.split(" "), EXPECT_ERROR];
  const unknown = element.getAttributeNames().filter((name) => !known.includes(name) && !GENERAL.test(name));
  const theme = element.getAttribute("theme") ?? "auto";
  return [
    ...unknown.map((name) => warning(`The attribute \`${name}\` means nothing to allocsim.`)),
    ...(["light", "dark", "auto"].includes(theme) ? [] : [warning(`There is no theme \`${theme}\`.`)]),
  ];
}
