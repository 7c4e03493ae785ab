//! A small stage for the tests of rules: one object, two bodies, and whatever evidence a test adds.

use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::kubernetes::{Kind, LiveObject, ObjectId, Schema};
use crate::model::{Declared, Desired, Origin, Plan, Problem};
use crate::sift::{
    self, Catalogue, Deployer, Evidence, Judged, Judgement, Managers, Objects, Pair, Reference,
    Referrers, Roles,
};
use crate::tools::helm::engine::values::merge;
use crate::tools::helm::engine::{ControlPurpose, ControlRender, ReleaseObject, Renders, Revision};
use crate::tools::manifests::Applier;
use crate::tools::pulumi::StackResource;
use crate::value::{Text, Value};

/// Makes a property test try the same cases on every run.
pub(crate) fn seeded() -> Config {
    Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// The word `SEALED` stands for a sealed value.
pub(crate) fn yaml(text: &str) -> Value {
    let mut value = crate::input::yaml::documents(text).unwrap().remove(0).value;
    value.for_each_scalar_mut(&mut |scalar| {
        if scalar.as_str() == Some("SEALED") {
            *scalar = Value::Sealed;
        }
    });
    value
}

/// The rule's name, or `real`.
fn name(judgement: &Judgement) -> &'static str {
    judgement.rule.map_or("real", |rule| rule.id)
}

pub(crate) fn rule_names(judged: &[Judged]) -> Vec<&'static str> {
    judged.iter().map(|one| name(&one.judgement)).collect()
}

pub(crate) struct Scene {
    declared: Declared,
    in_release: Option<ReleaseObject>,
    in_stack: Option<StackResource>,
    /// The live body, or the desired one.
    other: Value,
    live_kind: Kind,
    /// Each manager's name and fields.
    managers: Vec<(String, Value)>,
    version: u32,
    generation: Option<i64>,
    schema: Option<Arc<Schema>>,
    neighbours: Vec<Arc<LiveObject>>,
    /// Those of the neighbours.
    kinds: Vec<Kind>,
    configured: Managers,
    has_mutator: bool,
    dry_runs: Option<Vec<Value>>,
    patches: Vec<Value>,
}

impl Scene {
    /// An object named `web` from manifests. `Widget` is a custom kind; the others are built in.
    pub(crate) fn new(kind: &str, recorded: &str, other: &str) -> Self {
        Self::of_values(kind, yaml(recorded), yaml(other))
    }

    pub(crate) fn of_values(kind: &str, recorded: Value, other: Value) -> Self {
        let api_version = match kind {
            "Widget" => "example.com/v1",
            "ClusterRole" => "rbac.authorization.k8s.io/v1",
            "ValidatingWebhookConfiguration" => "admissionregistration.k8s.io/v1",
            _ => "v1",
        };
        let id = ObjectId {
            kind: Kind::new(api_version, kind),
            namespace: None,
            name: "web".into(),
        };
        Self {
            live_kind: id.kind.clone(),
            declared: Declared::new(id, Some(recorded), Origin::default(), Applier::facts(None)),
            in_release: None,
            in_stack: None,
            other,
            managers: vec![("kubectl-create".to_owned(), yaml("f:unrelated: {}"))],
            version: 1,
            generation: None,
            schema: None,
            neighbours: Vec::new(),
            kinds: Vec::new(),
            configured: Managers::default(),
            has_mutator: false,
            dry_runs: None,
            patches: Vec::new(),
        }
    }

    /// `path` has `/` between steps, `name=web` for an item, `=web` for one of a set, and `~` for
    /// a slash in a key.
    pub(crate) fn owned(mut self, manager: &str, path: &str) -> Self {
        let fields = path.rsplit('/').fold(Value::empty_map(), |inner, step| {
            let key = match step.split_once('=') {
                Some(("", value)) => format!(r#"v:"{value}""#),
                Some((name, value)) => format!("k:{}", yaml(&format!("{name}: {value}")).expose()),
                None => format!("f:{}", step.replace('~', "/")),
            };
            Value::Map(vec![(key.into(), inner)].into())
        });
        match self.managers.iter_mut().find(|(name, _)| name == manager) {
            Some((_, owned)) => merge(owned, &fields),
            None => self.managers.push((manager.to_owned(), fields)),
        }
        self
    }

    pub(crate) fn disowned(mut self) -> Self {
        self.managers.truncate(1);
        self
    }

    pub(crate) fn without_managers(self) -> Self {
        Self {
            managers: Vec::new(),
            ..self
        }
    }

    pub(crate) fn then_live(self, body: &str) -> Self {
        Self {
            other: yaml(body),
            version: self.version + 1,
            ..self
        }
    }

    pub(crate) fn at_generation(self, generation: i64) -> Self {
        Self {
            generation: Some(generation),
            ..self
        }
    }

    pub(crate) fn read_as(mut self, api_version: &str) -> Self {
        self.live_kind.api_version = api_version.into();
        self
    }

    fn deployed_by_helm(mut self, release: &str, is_being_deployed: bool) -> Self {
        let revision = Revision {
            namespace: "shop".into(),
            release: release.into(),
            number: Some(1),
            is_server_side: false,
            upgrades_server_side: false,
            target_namespace: "shop".into(),
            last_write: None,
            is_being_deployed,
            forces_conflicts: false,
            added_record: None,
        };
        self.declared.facts = Arc::new(revision.facts());
        self.in_release = Some(ReleaseObject::of(&Arc::new(revision)));
        self
    }

    pub(crate) fn in_release(self, release: &str) -> Self {
        self.deployed_by_helm(release, false)
    }

    pub(crate) fn in_pending_release(self, release: &str) -> Self {
        self.deployed_by_helm(release, true)
    }

    pub(crate) fn with_later_revision(mut self, body: &str) -> Self {
        self.in_release.as_mut().unwrap().later.push(yaml(body));
        self
    }

    /// The stack's outputs are the live object as it is at this call.
    pub(crate) fn in_stack(mut self) -> Self {
        self.in_stack = Some(StackResource::deployed_as(self.live()));
        self
    }

    /// Every manager wrote on the first day of 2026.
    pub(crate) fn imported_at(mut self, time: &str) -> Self {
        let state = self.in_stack.as_mut().unwrap();
        (state.is_imported, state.created) = (true, time.parse().ok());
        self
    }

    pub(crate) fn with_schema(mut self, schema: &str) -> Self {
        let definition = yaml(&format!(
            "spec: {{versions: [{{name: v1, schema: {{openAPIV3Schema: {{{schema}}}}}}}]}}"
        ));
        self.schema = Schema::from_definition(&definition, &self.live_kind).map(Arc::new);
        self
    }

    /// Adds another object to the namespace. `kind` is its API version and its kind.
    pub(crate) fn beside(mut self, kind: &str, body: &str) -> Self {
        let (api_version, name) = kind.split_once(' ').unwrap();
        let kind = Kind::new(api_version, name);
        let neighbour = LiveObject::from_value(yaml(body)).of_kind(&kind);
        self.neighbours.push(Arc::new(neighbour));
        self.kinds.push(kind);
        self
    }

    pub(crate) fn with_managers(self, section: &str) -> Self {
        Self {
            configured: serde_json::from_value(yaml(section).expose()).unwrap(),
            ..self
        }
    }

    pub(crate) fn with_mutator(self) -> Self {
        Self {
            has_mutator: true,
            ..self
        }
    }

    pub(crate) fn with_dry_run(self, body: &str) -> Self {
        Self {
            dry_runs: Some(vec![yaml(body)]),
            ..self
        }
    }

    pub(crate) fn with_patch(self, body: &str) -> Self {
        Self {
            patches: vec![yaml(body)],
            ..self
        }
    }

    fn planned(mut self, change: impl FnOnce(&mut Plan)) -> Self {
        change(self.declared.plan.get_or_insert_default());
        self
    }

    pub(crate) fn with_desired(self, body: &str) -> Self {
        self.planned(|plan| plan.desired = Desired::Body(yaml(body)))
    }

    pub(crate) fn with_rerender(self, body: &str) -> Self {
        self.with_renders(|renders| renders.again.push(Some(yaml(body))))
    }

    pub(crate) fn with_control_render(self, purpose: ControlPurpose, body: &str) -> Self {
        let body = Some(yaml(body));
        self.with_renders(|renders| renders.control = Some(ControlRender { purpose, body }))
    }

    pub(crate) fn with_renders(self, edit: impl FnOnce(&mut Renders)) -> Self {
        let mut scene = self.in_release("shop");
        edit(&mut scene.in_release.as_mut().unwrap().renders);
        scene
    }

    pub(crate) fn in_crds_folder(self) -> Self {
        let mut scene = self.in_release("shop");
        scene.in_release.as_mut().unwrap().is_from_crds = true;
        scene
    }

    fn deployer(&self) -> &dyn Deployer {
        match (&self.in_release, &self.in_stack) {
            (Some(helm), _) => helm,
            (_, Some(pulumi)) => pulumi,
            _ => &Applier,
        }
    }

    fn live(&self) -> LiveObject {
        let entry = |(name, fields): &(String, Value)| {
            let time = "2026-01-01T00:00:00Z";
            let fields = fields.expose();
            json!({"manager": name, "operation": "Update", "time": time, "fieldsV1": fields})
        };
        let entries: Vec<_> = self.managers.iter().map(entry).collect();
        let version = self.version.to_string();
        let object = json!({"metadata": {"resourceVersion": version, "managedFields": entries}});
        let mut live: LiveObject = serde_json::from_str(&object.to_string()).unwrap();
        (live.id.kind, live.body) = (self.live_kind.clone(), self.other.clone());
        live.generation = self.generation;
        live
    }

    /// The verdict on each difference, in the order of their paths.
    pub(crate) fn drift(&self) -> Vec<&'static str> {
        let (recorded, live) = (self.declared.recorded.as_ref().unwrap(), self.live());
        rule_names(
            &Pair {
                declared: &self.declared,
                deployer: self.deployer(),
                recorded,
                live: &live,
                catalogue: Catalogue {
                    managers: &self.configured,
                    own_entries: &[],
                },
                roles: &Roles::of(&live),
                evidence: self,
            }
            .sift(),
        )
    }

    pub(crate) fn change(self) -> Vec<&'static str> {
        let desired = Desired::Body(self.other.clone());
        let scene = self.planned(|plan| plan.desired = desired);
        rule_names(&sift::change::sift(
            &scene.declared,
            None,
            scene.deployer(),
            &scene,
        ))
    }

    pub(crate) fn absence(&self) -> &'static str {
        name(&sift::absence::judge(&self.declared))
    }
}

impl Evidence for Scene {
    fn schema(&self) -> Result<Option<Arc<Schema>>, Problem> {
        Ok(self.schema.clone())
    }

    fn referrers(&self, reference: &Reference) -> Result<Referrers, Problem> {
        let mut found = self.neighbours.clone();
        found.retain(|other| other.id.kind == reference.kind);
        if found.is_empty() {
            return Ok(Referrers::NotServed);
        }
        found.retain(|other| reference.names_in(other).contains(&self.declared.id.name));
        Ok(Referrers::Found(found))
    }

    fn list(&self, kind: &Kind, _: Option<&Text>) -> Result<Objects, Problem> {
        let of_kind = self.neighbours.iter().filter(|it| it.id.kind == *kind);
        Ok(of_kind.cloned().collect())
    }

    fn namespaced_kinds(&self) -> &[Kind] {
        &self.kinds
    }

    fn stores_as_sent(&self) -> bool {
        !self.has_mutator
    }

    fn object(&self, id: &ObjectId) -> Result<Option<Arc<LiveObject>>, Problem> {
        Ok(self
            .neighbours
            .iter()
            .find(|other| other.id == *id)
            .cloned())
    }

    fn confirm_absent(&self, _: &str) -> Result<(), Problem> {
        Ok(())
    }

    fn server_version(&self) -> Result<(u32, u32), Problem> {
        Ok((1, 34))
    }

    fn has_mutator(&self) -> Result<bool, Problem> {
        Ok(self.has_mutator)
    }

    fn dry_runs(&self) -> Option<&[Value]> {
        self.dry_runs.as_deref()
    }

    fn patches(&self) -> &[Value] {
        &self.patches
    }
}
