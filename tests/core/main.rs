//! Tests of the library, one module for each topic. They share a binary, which keeps the build quick.

#![cfg(test)]

mod clusters;
mod fleets;
mod support;

mod admission;
mod advice;
mod allocation;
mod autoscalers;
mod capacity_traps;
mod changed_templates;
mod cluster_controls;
mod compare;
mod completion;
mod conformance;
mod controls;
mod doubts;
mod draws;
mod edits;
mod exports;
mod federation;
mod fleet_traps;
mod layering;
mod limits;
mod losses;
mod misreads;
mod overflow;
mod pastes;
mod placement_laws;
mod reading;
mod refusals;
mod request_builder;
mod routing;
mod routing_controls;
mod routing_laws;
mod rule_builder;
mod scenarios;
mod scheduling;
mod scheduling_output;
mod scheduling_traps;
mod scores;
mod scrubbing;
mod secrets;
mod sharing;
mod surges;
mod survivors;
mod timeline_laws;
mod timelines;
mod unsimulated;
mod updates;
mod verdicts;
mod workbench;
