//! The places that a deployer marks as secret.
//!
//! A mark may have spread: one secret variable makes the whole list of containers a secret, and
//! nothing says which part it came from. Free text, such as a variable's value or an argument, is
//! then secret, and the structure around it, such as the image, is not. Where there is no free text
//! to account for the mark, it was meant for the structure, and covers that too.

use crate::value::{FieldPath, Step, Value};

const CONTAINER_STRUCTURE: &[&str] = &[
    "name",
    "image",
    "imagePullPolicy",
    "ports",
    "resources",
    "resizePolicy",
    "restartPolicy",
    "securityContext",
    "volumeMounts",
    "volumeDevices",
    "envFrom",
    "workingDir",
    "terminationMessagePath",
    "terminationMessagePolicy",
    "stdin",
    "stdinOnce",
    "tty",
];

#[derive(Clone)]
pub(crate) struct MarkedPlace {
    path: FieldPath,
    has_spread: bool,
}

impl MarkedPlace {
    /// `content` is what stands there, if we hold it in the clear.
    pub(crate) fn new(path: &FieldPath, content: Option<&Value>) -> Self {
        let is_collection = |value: &&Value| matches!(value, Value::List(_) | Value::Map(_));
        let has_spread = content
            .filter(is_collection)
            .is_some_and(|content| has_free_text(content, &mut path.clone()));
        Self {
            path: path.clone(),
            has_spread,
        }
    }

    /// Whether the scalar at this place is secret.
    pub(crate) fn covers(&self, place: &FieldPath) -> bool {
        self.path.len() <= place.len()
            && may_overlap(&self.path, place)
            && !(self.has_spread && is_structure(place))
    }
}

/// Whether one place may lie in the other. A mark may be from either side of a comparison, so it
/// goes by both positions of an item.
pub(crate) fn may_overlap(mark: &FieldPath, place: &FieldPath) -> bool {
    mark.steps()
        .iter()
        .zip(place.steps())
        .all(|pair| match pair {
            (Step::Field(marked), Step::Field(name)) => marked == name,
            (Step::Item(marked), Step::Item(item))
                if marked.key.is_empty() || item.key.is_empty() =>
            {
                let positions = [item.before, item.after];
                positions == [None, None] || positions.contains(&Some(marked.position()))
            }
            (Step::Item(marked), Step::Item(item)) => {
                marked.key.iter().all(|part| item.key.contains(part))
            }
            _ => false,
        })
}

fn has_free_text(value: &Value, path: &mut FieldPath) -> bool {
    let is_free = matches!(value, Value::String(_)) && !is_structure(path);
    let fields = value
        .entries_at(&[])
        .map(|(key, inner)| (Step::Field(key.clone()), inner));
    let items = value.items_at(&[]).iter();
    is_free
        || fields
            .chain(items.map(|item| (Step::index(0), item)))
            .any(|(step, inner)| {
                path.push(step);
                let found = has_free_text(inner, path);
                path.pop();
                found
            })
}

/// Whether a place holds the shape of a workload, where nobody would put a credential.
pub(crate) fn is_structure(place: &FieldPath) -> bool {
    let fields: Vec<&str> = place.fields().collect();
    let containers = fields
        .iter()
        .rposition(|field| *field == "containers" || field.ends_with("Containers"));
    match containers.map_or(&[][..], |at| &fields[at + 1..]) {
        ["env", "name" | "valueFrom", ..] => true,
        [probe, inside @ ..] if probe.ends_with("Probe") => !matches!(
            inside,
            ["exec", ..] | ["httpGet", "path" | "host" | "httpHeaders", ..]
        ),
        [field, ..] => CONTAINER_STRUCTURE.contains(field),
        [] => place.ends_with(&["[]", "name"]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;
    use crate::value::Pattern;

    fn covers(mark: &str, content: &str, place: &str) -> bool {
        let path = |text: &str| text.parse::<Pattern>().unwrap().to_path().unwrap();
        MarkedPlace::new(&path(mark), Some(&yaml(content))).covers(&path(place))
    }

    #[test]
    fn a_mark_that_has_spread_spares_the_image() {
        let list = "[{name: web, image: web, env: [{name: A, value: b}]}]";
        assert!(!covers("containers", list, "containers[0].image"));
        assert!(covers("containers", list, "containers[0].env[0].value"));
        assert!(covers("containers", list, "containers[1].args[0]"));
    }

    #[test]
    fn a_mark_that_only_the_image_can_explain_covers_it() {
        let image = "containers[0].image";
        assert!(covers("containers", "[{name: web, image: web}]", image));
        assert!(covers(image, "web", image));
    }

    #[test]
    fn a_mark_on_one_item_spares_the_others() {
        assert!(covers("args[1]", "x", "args[1]"));
        assert!(!covers("args[1]", "x", "args[0]"));
    }
}
