// How a fact of a Report may stand to a real run.
export const FALSE_YES = "false yes";
export const FALSE_NO = "false no";
export const WRONG_FACT = "wrong count or field";
export const DISAGREEING = [FALSE_YES, FALSE_NO, WRONG_FACT];
export const LUCK = "bad luck, marked as such";
export const UNKNOWN = "unknown";
export const AGREEING = "agreeing";

/** A run counts under the first of these that it has. */
export const CLASSES = [...DISAGREEING, UNKNOWN, LUCK, AGREEING];
