//! Tests of the real binary. They share one test binary, because linking is slow.

#![allow(
    clippy::unwrap_used,
    clippy::print_stdout,
    reason = "a panic is how a test fails"
)]

mod action;
mod adopt;
mod baseline;
mod cases;
mod catalogue;
mod chart_sources;
mod children;
mod clashes;
mod clusters;
mod configuration;
mod credentials;
mod docs;
mod dry_run;
mod examples;
mod exit_codes;
mod fake_github;
mod faults;
mod file_forms;
mod forks;
mod gate;
mod gateways;
mod harness;
mod helm_records;
mod ignore_rules;
mod input_order;
mod keep;
mod keep_values;
mod kubeconfigs;
mod layers;
mod limits;
mod lost_input;
mod manifests;
mod mistakes;
mod obstacles;
mod output_files;
mod overwrite;
mod publish;
mod pulumi_cli;
mod random_edits;
mod reading;
mod recordings;
mod refusals;
mod released;
mod renders;
mod repair;
mod roles;
mod secret_forms;
mod secret_origins;
mod secret_rules;
mod secrets;
mod snapshots;
mod source_lines;
mod sources;
mod specs;
mod stack_formats;
mod support;
mod untrusted;
mod validity;
mod why;
mod writes;
mod yaml;
