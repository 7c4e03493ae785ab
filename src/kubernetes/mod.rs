//! What Kubernetes does to an object, as plain functions and tables. No I/O.

pub(crate) mod admission;
pub(crate) mod apply;
pub(crate) mod body;
mod default_table;
pub(crate) mod defaults;
pub(crate) mod fields;
mod identity;
pub(crate) mod immutable;
pub(crate) mod lists;
mod live;
mod managed_fields;
pub(crate) mod merge_patch;
pub(crate) mod places;
pub(crate) mod pods;
mod preconditions;
mod quantity;
pub(crate) mod quota;
mod schema;
mod selector;
mod shape;
pub(crate) mod string_data;
pub(crate) mod validate;

pub(crate) use identity::{Kind, ObjectId, is_name};
pub(crate) use live::LiveObject;
pub(crate) use managed_fields::{Extent, Manager, Owner};
pub(crate) use preconditions::Preconditions;
pub(crate) use quantity::Quantity;
pub(crate) use schema::Schema;
pub(crate) use selector::Selector;
pub(crate) use shape::Shape;
