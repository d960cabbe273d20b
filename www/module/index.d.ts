import type { Failure, Int, Report } from "./report.js";

export type * from "./report.js";

/** A share from 0 to 1, or a percentage such as `"75%"`. */
type Share = number | `${number}%`;
type Bounds = { atLeast?: Share; atMost?: Share };
type OfRequest = { request?: string; namespace?: string };

/** The `spec` of a Scenario. */
export interface Scenario {
  seed?: Int;
  trials?: number;
  clusters?: Record<string, { availability?: number; failure?: Failure; capacity?: Int }>;
  surge?: number;
  requests?: number;
  batchSize?: number;
  replicas?: Record<string, number>;
  kubeblocks?: {
    version?: "0.7" | "0.9" | "1.0";
    dataPlaneAffinity?: object | string;
    dataPlaneTolerations?: object[] | string;
  };
  federation?: { clusters?: string[]; setTargets?: string[] };
  expect?: (
    | { share: { cluster: string } & Bounds & OfRequest }
    | { unserved: Bounds & OfRequest }
    | { getsServer: OfRequest }
    | { allReplicasFit: { name?: string; component?: string; namespace?: string } }
  )[];
  allow?: string[];
}

/**
 * Simulates manifests, given as text or as a file's bytes. Bad input never throws: it gives diagnostics.
 *
 * `scenario` is a Scenario or its `spec`, and is followed instead of any Scenario in the text.
 */
export function analyze(
  text: string | Uint8Array,
  scenario?: Scenario | { apiVersion: "allocsim/v1"; kind: "Scenario"; spec?: Scenario },
): Promise<Report>;
