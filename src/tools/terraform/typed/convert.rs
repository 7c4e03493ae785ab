//! Turns a resource's attributes into the object that they stand for, led by the kind's fields.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::names;
use crate::kubernetes::Shape;
use crate::value::{FieldPath, Step, Value};

/// A state has 0 for every number that is not set. For these, that is a setting too.
const MAY_BE_ZERO: [&str; 13] = [
    "backoffLimit",
    "failedJobsHistoryLimit",
    "groupPriorityMinimum",
    "lun",
    "minReplicas",
    "parallelism",
    "partition",
    "replicas",
    "revisionHistoryLimit",
    "stabilizationWindowSeconds",
    "successfulJobsHistoryLimit",
    "terminationGracePeriodSeconds",
    "value",
];

/// The object, and how many attributes that are set have no field in it.
pub(super) fn object(attributes: &Value, shape: Shape) -> (Value, usize) {
    let mut conversion = Conversion { strays: 0 };
    (conversion.block(attributes, shape), conversion.strays)
}

/// The place in the object that some steps through the attributes lead to.
pub(super) fn place(steps: &[Step], mut shape: Shape) -> Option<FieldPath> {
    let mut place = FieldPath::default();
    for step in steps {
        match (step, shape.item()) {
            (Step::Item(_), Some(item)) => {
                place.push(step.clone());
                shape = item;
            }
            // A struct is a list of one block.
            (Step::Item(_), None) => {}
            (Step::Field(_), _) if shape.is_map() => place.push(step.clone()),
            (Step::Field(name), _) => {
                let (way, inner) = names::field_of(name, shape)?;
                (place, shape) = (place.join(FieldPath::of(&way).steps()), inner);
            }
        }
    }
    Some(place)
}

struct Conversion {
    strays: usize,
}

impl Conversion {
    fn block(&mut self, attributes: &Value, shape: Shape) -> Value {
        let mut object = Value::empty_map();
        self.add_block(attributes, shape, &mut object);
        // The provider keeps these whatever the type is, and sends them only where the server takes them.
        let unsent = match (shape.name(), object.str_at(&["type"])) {
            ("core.ServiceSpec", kind) if kind != Some("LoadBalancer") => {
                "allocateLoadBalancerNodePorts"
            }
            ("apps.DeploymentStrategy", Some("Recreate")) => "rollingUpdate",
            _ => return object,
        };
        if let Some(fields) = object.as_map_mut() {
            fields.remove(unsent);
        }
        object
    }

    fn add_block(&mut self, attributes: &Value, shape: Shape, object: &mut Value) {
        for (name, value) in attributes.entries_at(&[]) {
            if value.is_blank() && value.as_map().is_none() || !names::is_declared(name, shape) {
                continue;
            }
            let Some((mut way, inner)) = names::field_of(name, shape) else {
                self.strays += usize::from(!value.is_zero());
                continue;
            };
            let Some(field) = way.last_mut() else {
                self.add_block(value.items_at(&[]).first().unwrap_or(value), shape, object);
                continue;
            };
            let is_unset = *value == Value::Int(0) && !MAY_BE_ZERO.contains(field)
                || inner.is_map() && value.is_blank();
            if !is_unset {
                let converted = self.value(value, field, inner);
                // The oldest Ingress has one attribute for a port's number and its name.
                if *field == "number" && converted.as_str().is_some() {
                    *field = "name";
                }
                object.set_at(&way, converted);
            }
        }
    }

    fn value(&mut self, value: &Value, field: &str, shape: Shape) -> Value {
        match (value, shape.item()) {
            (Value::Unknown, _) => Value::Unknown,
            (Value::List(items), Some(item)) => {
                Value::List(items.iter().map(|it| self.value(it, field, item)).collect())
            }
            (Value::List(blocks), None) => blocks
                .first()
                .map_or(Value::Null, |it| self.value(it, field, shape)),
            _ if shape.is_struct() => self.block(value, shape),
            (Value::Map(entries), _) => {
                let set = entries.iter().filter(|(_, it)| !matches!(it, Value::Null));
                Value::Map(set.map(|(key, it)| (key.clone(), it.clone())).collect())
            }
            // An empty text among others is kept as null.
            (Value::Null, _) => "".into(),
            (Value::String(text), _) => scalar(text, field, shape).unwrap_or_else(|| value.clone()),
            _ => value.clone(),
        }
    }
}

/// The provider keeps a number as text where it has to tell 0 from none, or to take octal.
fn scalar(text: &str, field: &str, shape: Shape) -> Option<Value> {
    let radix = if matches!(field, "mode" | "defaultMode") {
        8
    } else {
        10
    };
    match shape.name() {
        "int32" | "integer" | "int-or-string" => {
            i64::from_str_radix(text, radix).ok().map(Value::Int)
        }
        "byte" => Some(Value::String(BASE64_STANDARD.encode(text).into())),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kubernetes::Kind;
    use crate::testing::yaml;
    use crate::value::Pattern;

    fn shape(version: &str, kind: &str) -> Shape {
        Shape::of_kind(&Kind::new(version, kind)).unwrap()
    }

    #[test]
    fn respells_blocks_names_numbers_and_zeros() {
        let attributes = yaml(
            "id: shop/web
metadata: [{name: web, uid: abc, labels: {}}]
spec:
  - active_deadline_seconds: 0
    termination_grace_period_seconds: 0
    hostname: ''
    host_ipc: true
    container: [{args: ['', x], port: [{host_ip: 10.0.0.1}], env: []}]
    volume: [{empty_dir: [null]}, {secret: [{default_mode: '0440'}]}]",
        );
        let expected = yaml(
            "metadata: {name: web}
spec:
  terminationGracePeriodSeconds: 0
  hostIPC: true
  containers: [{args: ['', x], ports: [{hostIP: 10.0.0.1}]}]
  volumes: [{emptyDir: {}}, {secret: {defaultMode: 288}}]",
        );
        assert_eq!(object(&attributes, shape("v1", "Pod")), (expected, 0));
    }

    #[test]
    fn counts_what_is_set_and_has_no_field() {
        let attributes = yaml("spec: [{colour: red, size: 0, flavour: []}]");
        assert_eq!(
            object(&attributes, shape("v1", "Pod")),
            (yaml("spec: {}"), 1)
        );
    }

    #[test]
    fn the_oldest_ingress_has_the_fields_of_today() {
        let attributes = yaml("spec: [{backend: [{service_name: web, service_port: http}]}]");
        let (ingress, _) = object(&attributes, shape("networking.k8s.io/v1", "Ingress"));
        assert_eq!(
            ingress,
            yaml("spec: {defaultBackend: {service: {name: web, port: {name: http}}}}")
        );
    }

    #[test]
    fn follows_a_path_through_blocks() {
        let path = Pattern::parse_plain("spec[0].template[0].spec[0].container[1].image").unwrap();
        let place = place(
            path.to_path().unwrap().steps(),
            shape("apps/v1", "Deployment"),
        )
        .unwrap();
        assert_eq!(
            place.spell(str::to_owned),
            "spec.template.spec.containers[1].image"
        );
    }
}
