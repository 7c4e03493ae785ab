//! What is declared, what a deploy plans, and what a check finds. These are plain values that every
//! stage shares: they do no I/O and know no tool.

mod concealment;
mod declared;
mod deployer_facts;
mod finding;
mod origin;
mod outcome;
mod plan;
mod problem;
mod provenance;
mod reasoning;
mod remedy;
mod strategy;
mod surroundings;
mod writer;

pub(crate) use concealment::Concealment;
pub(crate) use declared::Declared;
pub(crate) use deployer_facts::{DeployerFacts, Mark};
pub(crate) use finding::{
    Author, Comparison, DeclaredBy, Edit, Effects, Fate, Finding, Location, OwnedDifference,
    Ruling, Subject, Verdict,
};
pub(crate) use origin::{Address, EditedLines, Origin, Outlook, Place, Provider, Route};
pub(crate) use outcome::Outcome;
pub(crate) use plan::{
    Action, BaseView, Desired, Hints, KeepMark, Plan, WhenExisting, WhenMissing, WhenNoNamespace,
};
pub(crate) use problem::Problem;
pub(crate) use provenance::{Departure, OnDefaultBranch, Provenance, agree_at};
pub(crate) use reasoning::{Answer, Attempt, ManagerEntry, Miss, Reasoning, Writes};
pub(crate) use remedy::{Remedy, Stamps};
pub(crate) use strategy::{Force, ServerSide, WriteStrategy};
pub(crate) use surroundings::{NAMING_FIELDS, Surroundings};
pub(crate) use writer::Writer;
