//! Tests of the library, one module for each topic. They share a binary, which keeps the build quick.

#![cfg(test)]

mod support;

mod admission;
mod allocation;
mod compare;
mod conformance;
mod controls;
mod edits;
mod federation;
mod layering;
mod limits;
mod overflow;
mod pastes;
mod reading;
mod routing;
mod routing_laws;
mod scenarios;
mod scheduling;
mod scheduling_traps;
mod scores;
mod secrets;
mod sharing;
mod unsimulated;
mod workbench;
