//! The resources that set a few fields of an object which someone else has made.

use super::convert;
use crate::kubernetes::{Kind, Shape};
use crate::value::{FieldPath, Step, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Patch {
    /// Labels or annotations, of any kind.
    Metadata,
    Variables,
    ConfigMapData,
    SecretData,
    Taints,
}

impl Patch {
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "annotations" | "labels" => Self::Metadata,
            "env" => Self::Variables,
            "config_map_v1_data" => Self::ConfigMapData,
            "secret_v1_data" => Self::SecretData,
            "node_taint" => Self::Taints,
            _ => return None,
        })
    }

    pub(super) fn kind(self, attributes: &Value) -> Option<Kind> {
        Some(match self {
            Self::ConfigMapData => Kind::new("v1", "ConfigMap"),
            Self::SecretData => Kind::new("v1", "Secret"),
            Self::Taints => Kind::new("v1", "Node"),
            Self::Metadata | Self::Variables => Kind::new(
                attributes.str_at(&["api_version"])?,
                attributes.str_at(&["kind"])?,
            ),
        })
    }

    /// What it applies, and how many attributes that are set have no field in that.
    pub(super) fn body(self, attributes: &Value, kind: &Kind) -> (Value, usize) {
        let (mut body, mut strays) = (Value::empty_map(), 0);
        for (name, value) in attributes.entries_at(&[]).filter(|(_, it)| !it.is_blank()) {
            let Some(way) = self.way_to(name, attributes, kind) else {
                strays += usize::from(!is_setting(name) && !value.is_zero());
                continue;
            };
            let mut convert = |shape: Option<Shape>| {
                let block = Value::Map([(name.clone(), value.clone())].into_iter().collect());
                let (converted, more) = convert::object(&block, shape?);
                strays += more;
                Some(converted)
            };
            let part = match self {
                Self::Taints => convert(shape_at("Node", &["spec"])),
                Self::Variables => {
                    convert(shape_at("Pod", &["spec", "containers"])).map(|mut container| {
                        let name = attributes
                            .str_at(&["container"])
                            .or(attributes.str_at(&["init_container"]));
                        container.set_at(&["name"], name.unwrap_or_default().into());
                        Value::List(vec![container])
                    })
                }
                _ => None,
            };
            body.set_at(&way, part.unwrap_or_else(|| value.clone()));
        }
        (body, strays)
    }

    /// The place in the body that a path through the attributes names.
    pub(super) fn place(
        self,
        path: &FieldPath,
        attributes: &Value,
        kind: &Kind,
    ) -> Option<FieldPath> {
        let (first, rest) = path.steps().split_first()?;
        let start = FieldPath::of(&self.way_to(first.field()?, attributes, kind)?);
        let inside = |shape: Option<Shape>| convert::place(path.steps(), shape?);
        Some(match self {
            Self::Taints => start.join(inside(shape_at("Node", &["spec"]))?.steps()),
            Self::Variables => {
                let container = start.join(&[Step::index(0)]);
                container.join(inside(shape_at("Pod", &["spec", "containers"]))?.steps())
            }
            _ => start.join(rest),
        })
    }

    fn way_to(self, attribute: &str, attributes: &Value, kind: &Kind) -> Option<Vec<&'static str>> {
        let template: &[&str] = match kind.name.as_str() {
            "CronJob" => &["spec", "jobTemplate", "spec", "template"],
            "Pod" => &[],
            _ => &["spec", "template"],
        };
        Some(match (self, attribute) {
            (Self::Metadata, "labels") => vec!["metadata", "labels"],
            (Self::Metadata, "annotations") => vec!["metadata", "annotations"],
            (Self::Metadata, "template_annotations") => {
                [template, &["metadata", "annotations"]].concat()
            }
            (Self::Variables, "env") if attributes.str_at(&["container"]).is_some() => {
                [template, &["spec", "containers"]].concat()
            }
            (Self::Variables, "env") => [template, &["spec", "initContainers"]].concat(),
            (Self::ConfigMapData, "data") => vec!["data"],
            (Self::SecretData, "data") => vec!["stringData"],
            (Self::Taints, "taint") => vec!["spec"],
            _ => return None,
        })
    }
}

/// These say which object is patched, and how.
fn is_setting(attribute: &str) -> bool {
    matches!(
        attribute,
        "api_version"
            | "container"
            | "field_manager"
            | "force"
            | "id"
            | "init_container"
            | "kind"
            | "metadata"
    )
}

fn shape_at(kind: &str, way: &[&str]) -> Option<Shape> {
    way.iter()
        .try_fold(Shape::of_kind(&Kind::new("v1", kind))?, |shape, name| {
            let (_, inner) = shape.fields().find(|(field, _)| field == name)?;
            Some(inner.item().unwrap_or(inner))
        })
}
