//! Reads objects in as few requests as it can: lists where many are wanted, and single reads where
//! few are, or where a list fails or holds too much else.

use std::collections::HashMap;
use std::time::Duration;

use rayon::prelude::*;

use super::discovery::{escape, root_of};
use super::transport::{Allowance, PATIENCE};
use super::{Api, Failure, Request};
use crate::cluster::{Listing, Served, StateSecret};
use crate::kubernetes::{LiveObject, ObjectId};
use crate::model::Problem;

const PAGE: usize = 500;
/// What is listed by label is a tool's records, which can be a megabyte each.
const PAGE_OF_RECORDS: usize = 100;
const FEWEST_TO_LIST: usize = 4;
/// Definitions are often hundreds of kilobytes each, and most of a cluster's are other people's.
const FEWEST_DEFINITIONS_TO_LIST: usize = 64;
/// A list is given up once it has brought this many objects for each one that is wanted.
const MOST_READ_PER_WANTED: usize = 20;
/// The same in bytes. Sending this many takes about as long as a request of its own.
const MOST_BYTES_PER_WANTED: usize = 128 * 1024;
/// The same in time, for each page and beyond the patience that any request gets.
const MOST_TIME_PER_WANTED: Duration = Duration::from_millis(100);
/// A kind that needs more requests than this by namespace is listed across all namespaces.
const MOST_REQUESTS_BY_NAMESPACE: usize = 32;

/// An object that is wanted, and its position among all that are.
pub(super) type Wanted<'a> = (usize, &'a ObjectId);

/// None if the object is known not to exist.
pub(super) type Fetched<'a> = Result<Option<LiveObject>, &'a Problem>;

/// Takes a wanted object's position. Called from many threads.
type Deliver<'a> = &'a (dyn Fn(usize, Fetched<'_>) + Sync);

impl Served {
    pub(super) fn path_of(&self, id: &ObjectId) -> String {
        format!(
            "{}/{}",
            self.path(id.namespace.as_deref()),
            escape(&id.name)
        )
    }

    fn fewest_to_list(&self) -> usize {
        if self.kind.is("CustomResourceDefinition") {
            FEWEST_DEFINITIONS_TO_LIST
        } else {
            FEWEST_TO_LIST
        }
    }

    pub(super) fn path(&self, namespace: Option<&str>) -> String {
        let within = namespace
            .map(|namespace| format!("/namespaces/{}", escape(namespace)))
            .unwrap_or_default();
        format!(
            "{}{within}/{}",
            root_of(&self.kind.api_version),
            self.plural
        )
    }

    pub(super) fn action(&self, verb: &str, namespace: Option<&str>) -> String {
        let group = Some(self.kind.group())
            .filter(|group| !group.is_empty())
            .map(|group| format!(".{group}"));
        let within = namespace.map(|namespace| format!(" in the namespace {namespace}"));
        format!(
            "{verb} {}{}{}",
            self.plural,
            group.unwrap_or_default(),
            within.unwrap_or_default()
        )
    }
}

impl Api {
    pub(in crate::cluster) fn get(
        &self,
        served: &Served,
        id: &ObjectId,
    ) -> Result<Option<LiveObject>, Failure> {
        let namespace = id.namespace.as_deref().filter(|_| served.is_namespaced);
        let path = served.path_of(id);
        let action = served.action("get", namespace);
        let is_the_object = |found: &ObjectId| {
            (&found.kind.name, found.namespace.as_deref(), &found.name)
                == (&served.kind.name, namespace, &id.name)
        };
        match self
            .transport
            .send::<LiveObject>(&Request::get(&path, &action))
        {
            Err(failure) if failure.is_missing_object => Ok(None),
            Ok(object) if !is_the_object(&object.id) => Err(Failure::unexpected(&action)),
            result => result.map(Some),
        }
    }

    pub(in crate::cluster) fn list(
        &self,
        served: &Served,
        listing: Listing<'_>,
    ) -> Result<Vec<LiveObject>, Failure> {
        let query = match listing.labels {
            Some(labels) if listing.is_metadata_only => {
                format!("limit={PAGE}&labelSelector={}", escape(labels))
            }
            Some(labels) => format!("limit={PAGE_OF_RECORDS}&labelSelector={}", escape(labels)),
            None => format!("limit={PAGE}"),
        };
        let mut objects = HashMap::new();
        let listed = self.pages(served, listing, &query, None, |page| {
            objects.extend(page.into_iter().map(|object| (object.id.clone(), object)));
            true
        });
        match listed {
            Ok(_) => Ok(objects.into_values().collect()),
            Err(failure) if self.was_withdrawn(&failure, &served.kind, Some(&served.plural)) => {
                Ok(Vec::new())
            }
            Err(failure) => Err(failure),
        }
    }

    /// Delivers each wanted object once. They are sorted, distinct and of one kind.
    pub(super) fn fetch(&self, served: &Served, mut wanted: Vec<Wanted<'_>>, deliver: Deliver<'_>) {
        let same_namespace =
            |left: &Wanted<'_>, right: &Wanted<'_>| left.1.namespace == right.1.namespace;
        let requests = wanted.chunk_by(same_namespace).map(|group| {
            if group.len() < served.fewest_to_list() {
                group.len()
            } else {
                1
            }
        });
        if served.is_namespaced && requests.sum::<usize>() > MOST_REQUESTS_BY_NAMESPACE {
            wanted = self.read_by_list(served, None, &wanted, deliver);
        }
        let groups: Vec<&[Wanted<'_>]> = wanted.chunk_by(same_namespace).collect();
        groups.into_par_iter().with_max_len(1).for_each(|group| {
            let unread = if group.len() < served.fewest_to_list() {
                group.to_vec()
            } else {
                self.read_by_list(served, group[0].1.namespace.as_deref(), group, deliver)
            };
            unread
                .into_par_iter()
                .with_max_len(1)
                .for_each(|(index, id)| match self.get(served, id) {
                    Ok(object) => deliver(index, Ok(object)),
                    Err(failure) => deliver(index, Err(&failure.problem)),
                });
        });
    }

    /// The part of a query that leaves out the tools' state, unless some of it is wanted.
    fn without_state(&self, served: &Served, wanted: &[Wanted<'_>]) -> String {
        let is_wanted = |state: &StateSecret| {
            wanted
                .iter()
                .any(|(_, id)| id.name.starts_with(state.name_start))
        };
        let conditions: Vec<String> = self
            .state_secrets
            .iter()
            .filter(|state| served.kind.is("Secret") && !is_wanted(state))
            .map(|state| format!("type!={}", state.secret_type))
            .collect();
        if conditions.is_empty() {
            return String::new();
        }
        format!("&fieldSelector={}", escape(&conditions.join(",")))
    }

    /// Compares each page while the next is on its way. Returns what is left for narrower requests.
    fn read_by_list<'a>(
        &self,
        served: &Served,
        namespace: Option<&str>,
        wanted: &[Wanted<'a>],
        deliver: Deliver<'_>,
    ) -> Vec<Wanted<'a>> {
        let mut unread: HashMap<_, _> = wanted
            .iter()
            .map(|&(index, id)| ((id.namespace.clone(), id.name.clone()), (index, id)))
            .collect();
        let mut budget = wanted.len() * MOST_READ_PER_WANTED;
        let query = format!(
            "limit={}{}",
            budget.min(PAGE),
            self.without_state(served, wanted)
        );
        let allowance = Allowance {
            bytes: wanted.len() * MOST_BYTES_PER_WANTED,
            time: PATIENCE + MOST_TIME_PER_WANTED * wanted.len().min(PAGE) as u32,
        };
        let ended = rayon::in_place_scope(|scope| {
            self.pages(
                served,
                Listing {
                    namespace,
                    ..Listing::default()
                },
                &query,
                Some(allowance),
                |page| {
                    budget = budget.saturating_sub(page.len().max(1));
                    let position = |object: LiveObject| {
                        Some((
                            unread
                                .remove(&(object.id.namespace.clone(), object.id.name.clone()))?
                                .0,
                            object,
                        ))
                    };
                    let found: Vec<(usize, LiveObject)> =
                        page.into_iter().filter_map(position).collect();
                    scope.spawn(move |_| {
                        for (index, object) in found {
                            deliver(index, Ok(Some(object)));
                        }
                    });
                    budget > 0 && !unread.is_empty()
                },
            )
        });
        let mut unread: Vec<Wanted<'a>> = unread.into_values().collect();
        unread.sort_by_key(|(index, _)| *index);
        match ended {
            Ok(true) => unread
                .drain(..)
                .for_each(|(index, _)| deliver(index, Ok(None))),
            Ok(false) => {}
            Err(failure) => {
                if let Some(failure) = self.lasting(failure, served, &unread) {
                    unread
                        .drain(..)
                        .for_each(|(index, _)| deliver(index, Err(&failure.problem)));
                }
            }
        }
        unread
    }

    /// The failure that narrower requests would meet too, after a list has failed.
    fn lasting(&self, failure: Failure, served: &Served, unread: &[Wanted<'_>]) -> Option<Failure> {
        let is_outage = |failure: &Failure| matches!(failure.status, None | Some(500..));
        match failure.status {
            Some(300..=399 | 401 | 404 | 429) => Some(failure),
            // One read tells a list that is too much for the server from a server that is down.
            _ if is_outage(&failure) => self.get(served, unread.first()?.1).err().filter(is_outage),
            _ => None,
        }
    }
}
