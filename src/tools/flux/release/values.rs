//! The values of a HelmRelease: those that it takes from ConfigMaps and Secrets, then its own.
//!
//! <https://fluxcd.io/flux/components/helm/helmreleases/#values-references>

use anyhow::{Result, anyhow};

use crate::input;
use crate::kubernetes::{Kind, ObjectId};
use crate::model::Problem;
use crate::secrets::{Doubt, Secrets};
use crate::source::apps::{App, Unread, View};
use crate::source::sops;
use crate::tools::flux::{inserted, source};
use crate::tools::helm::engine::keep::{Form, Home, Layer};
use crate::tools::helm::engine::set;
use crate::tools::helm::engine::values::merge;
use crate::value::{FieldPath, Side, Value};

pub(super) struct Values {
    pub merged: Value,
    /// The places of those that a `targetPath` has made integers.
    pub integers: Vec<FieldPath>,
    /// Those that come from no Secret, in the branch or in the base.
    pub public: Value,
    /// How many of its references are left out, because nothing says what they hold.
    pub unread: usize,
    /// The files of values that it takes from ConfigMaps, which any HelmRelease may name.
    pub shared: Vec<Layer>,
}

/// What one entry of `valuesFrom` holds.
enum Content {
    Text(String),
    /// It is optional, and not there.
    Nothing,
    Unknown,
}

impl Values {
    pub(super) fn of(app: &App, view: &View<'_>) -> Result<Self, Unread> {
        let inline = app
            .body
            .at(&["spec", "values"])
            .filter(|it| it.as_map().is_some());
        let mut inline = inline.cloned().unwrap_or_else(Value::empty_map);
        let mut all = Self {
            merged: Value::empty_map(),
            integers: Vec::new(),
            public: inline.clone(),
            unread: 0,
            shared: Vec::new(),
        };
        let entries = references(&app.body);
        // Each is an input, whichever of them fails.
        let contents = Vec::from_iter(entries.iter().map(|entry| content_of(entry, app, view)));
        let deployed = view.deployed(&app.id);
        let earlier = deployed.as_ref().map_or(entries, |it| references(&it.body));
        for entry in earlier.iter().filter(|it| !entries.contains(it)) {
            if matches!(content_of(entry, app, view), Ok(Content::Unknown)) {
                return Err(unknown(entry));
            }
        }
        for (entry, content) in entries.iter().zip(contents) {
            let is_secret = entry.str_at(&["kind"]) == Some("Secret");
            match (content?, entry.str_at(&["targetPath"])) {
                (Content::Nothing, _) => {}
                (Content::Text(text), None) => {
                    let values = parse(&text).map_err(|error| invalid(entry, error))?;
                    merge(&mut all.merged, &values);
                    if is_secret {
                        inserted::note_values(&values, view.secrets);
                    } else {
                        merge(&mut all.public, &values);
                        let home = Home::Closed(format!("the {}", name_of(entry)));
                        all.shared.push(Layer::within(
                            home,
                            &values,
                            FieldPath::default(),
                            Form::Map,
                        ));
                    }
                }
                (Content::Text(text), Some(path)) => {
                    let known = all.integers.len();
                    (all.assign(path, &text, entry, &mut inline))
                        .map_err(|error| invalid(entry, error))?;
                    // Helm's syntax takes off quotes and escapes, so the text itself will not do.
                    (all.integers[known..].iter().filter(|_| is_secret))
                        .filter_map(|place| place.follow(&all.merged, Side::After))
                        .for_each(|it| inserted::note_values(it, view.secrets));
                }
                (Content::Unknown, Some(path)) => {
                    let text = sops::stand_in(entry.str_at(&["name"]).unwrap_or_default(), path);
                    all.assign(path, &text, entry, &mut inline)?;
                }
                // With no cluster, both sides lack the same values.
                (Content::Unknown, None) if view.context.is_offline && earlier.contains(entry) => {
                    all.unread += 1;
                }
                (Content::Unknown, None) => return Err(unknown(entry)),
            }
        }
        merge(&mut all.merged, &inline);
        let earlier = deployed
            .as_ref()
            .and_then(|it| it.body.at(&["spec", "values"]));
        all.public = Value::List(Vec::from_iter(
            earlier.cloned().into_iter().chain([all.public]),
        ));
        if !view.context.is_offline {
            seal_unchanged(&mut all.merged, deployed.as_deref(), app, view);
        }
        Ok(all)
    }

    /// Flux merges the inline values in, sets the path, and merges them in again at the end. A part
    /// that only they have is shared and not copied, so there the path wins, and elsewhere they do.
    fn assign(&mut self, path: &str, text: &str, entry: &Value, inline: &mut Value) -> Result<()> {
        let quoted = ['\'', '"']
            .into_iter()
            .find(|it| text.starts_with(*it) && text.ends_with(*it));
        let set = |values: &mut Value| match quoted {
            _ if entry.is_true_at(&["literal"]) => {
                set::assign_value(values, path, text.into()).map(|it| vec![it])
            }
            Some(_) => set::assign_texts(
                values,
                &format!("{path}={}", text.trim_matches(['\'', '"'])),
            ),
            None => set::assign(values, &format!("{path}={text}"), &|it| Ok(it.to_owned())),
        };
        let places = set(&mut Value::empty_map())?;
        let is_shared = places.first().is_some_and(|place| {
            (1..place.len())
                .map(|length| place.prefix(length))
                .any(|parent| {
                    let is_map = |it: Option<&Value>| it.is_some_and(|it| it.as_map().is_some());
                    let [theirs, ours] =
                        [&*inline, &self.merged].map(|it| parent.follow(it, Side::After));
                    matches!(theirs, Some(Value::List(_))) || is_map(theirs) && !is_map(ours)
                })
        });
        merge(&mut self.merged, inline);
        set(&mut self.merged)?;
        if is_shared {
            set(inline)?;
        }
        self.integers.extend(places);
        Ok(())
    }
}

fn references(helm_release: &Value) -> &[Value] {
    helm_release.items_at(&["spec", "valuesFrom"])
}

fn id_of(entry: &Value, app: &App) -> ObjectId {
    let text = |key| entry.str_at(&[key]).unwrap_or_default();
    ObjectId {
        kind: Kind::new("v1", text("kind")),
        namespace: app.id.namespace.clone(),
        name: text("name").into(),
    }
}

fn content_of(entry: &Value, app: &App, view: &View<'_>) -> Result<Content, Unread> {
    let (id, key) = (
        id_of(entry, app),
        entry.str_at(&["valuesKey"]).unwrap_or("values.yaml"),
    );
    let object = match view.object(&id) {
        Err(_) => return Ok(Content::Unknown),
        Ok(None) if entry.is_true_at(&["optional"]) => return Ok(Content::Nothing),
        Ok(_) => source::require(&id, view)?,
    };
    let Some(text) = object.body.at(&["data", key]).and_then(Value::scalar_text) else {
        return if entry.is_true_at(&["optional"]) {
            Ok(Content::Nothing)
        } else {
            Err(invalid(entry, anyhow!("it has no key {key}")))
        };
    };
    let is_sealed_file =
        entry.get("targetPath").is_none() && sops::has_stand_in(&text) && !text.contains(':');
    if !is_sealed_file {
        return Ok(Content::Text(text.into()));
    }
    let deployed = view.deployed(&id);
    match deployed
        .as_ref()
        .and_then(|it| it.body.str_at(&["data", key]))
    {
        Some(ciphertext) if sops::stand_in(key, ciphertext) != text => Err(unknown(entry)),
        _ => Ok(Content::Unknown),
    }
}

fn parse(text: &str) -> Result<Value> {
    let values = input::documents(text)?
        .into_iter()
        .next()
        .map(|it| it.value);
    match values.unwrap_or_default() {
        Value::Null => Ok(Value::empty_map()),
        map @ Value::Map(_) => Ok(map),
        _ => Err(anyhow!("it holds no map of values")),
    }
}

fn name_of(entry: &Value) -> String {
    let text = |key| entry.str_at(&[key]).unwrap_or_default();
    format!("{} {}", text("kind"), text("name"))
}

fn invalid(entry: &Value, error: anyhow::Error) -> Unread {
    let cause = format!("it cannot take values from the {}", name_of(entry));
    let problem = Problem::new(cause, "Correct that, or the entry in valuesFrom.");
    problem.quoting(&format!("{error:#}")).into()
}

fn unknown(entry: &Value) -> Unread {
    let problem = Problem::new(
        format!(
            "the values in the {} are encrypted, or cannot be read",
            name_of(entry)
        ),
        "Review them by hand. A check with a cluster, from a branch that you trust, reads those \
         that are deployed.",
    );
    Unread::Beyond("HelmReleases whose values cannot be read", problem)
}

/// A stand-in would differ from what Helm has recorded, which should count only if it has changed.
fn seal_unchanged(values: &mut Value, deployed: Option<&App>, app: &App, view: &View<'_>) {
    let mut holders = Vec::from_iter(deployed.map(|it| it.body.clone()));
    for entry in references(&app.body) {
        let (id, path) = (
            id_of(entry, app),
            entry.str_at(&["targetPath"]).unwrap_or_default(),
        );
        holders.push(sops::stand_in(&id.name, path).as_str().into());
        for holder in view.deployed(&id).iter().map(|it| &it.body) {
            let data = holder.entries_at(&["data"]);
            let stand_ins = data.filter_map(|(key, it)| Some(sops::stand_in(key, it.as_str()?)));
            holders.extend(stand_ins.map(|it| it.as_str().into()));
            holders.push(holder.clone());
        }
    }
    let holders = Value::List(holders);
    values.for_each_scalar_mut(&mut |scalar| {
        if let Some(text) = scalar.as_str().filter(|it| sops::has_stand_in(it))
            && holders.any(&mut |it| it.as_str().is_some_and(|it| it.contains(text)))
        {
            *scalar = Value::Sealed;
        }
    });
}

/// Remembers the secrets among the values of one revision. Helm's record has those from Secrets
/// among the others, of which `public` are known.
pub(super) fn note_secrets(
    helm_release: &Value,
    public: &Value,
    values: &Value,
    secrets: &Secrets,
) {
    let sources = references(helm_release).iter();
    for source in sources.filter(|source| source.str_at(&["kind"]) == Some("Secret")) {
        let place = (source.str_at(&["targetPath"]))
            .and_then(|path| set::assign_value(&mut Value::empty_map(), path, Value::Null).ok());
        if let Some(value) = place.and_then(|place| place.follow(values, Side::After)) {
            secrets.add_confidential(value);
            continue;
        }
        // The Secret may have changed since the deploy, so to read it would not tell which they are.
        let mut doubt = Doubt::total("its HelmRelease may have taken it from a Secret");
        doubt.is_fetched = true;
        doubt.written.add_value(public);
        doubt
            .written
            .add_value(helm_release.at(&["spec", "values"]).unwrap_or(&Value::Null));
        doubt.note_values(values, secrets);
    }
}
