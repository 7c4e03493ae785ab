//! A kustomization's `images` and `replicas`, which have the last word over any patch. No I/O.

use anyhow::{Context, Result};

use crate::tools::Hotfix;
use crate::value::{Side, Value};

pub(super) const UNFIT: &str = "the overlay has no setting for it";

/// The image that the code has and the live one, if the hotfix is a container's image.
pub(super) fn images<'a>(hotfix: &'a Hotfix<'_>) -> Option<[&'a str; 2]> {
    let is_in = |list| hotfix.path.ends_with(&[list, "[]", "image"]);
    let old = hotfix.path.follow(hotfix.code, Side::Before)?.as_str()?;
    let new = hotfix.value.as_ref()?.as_str()?;
    (is_in("containers") || is_in("initContainers")).then_some([old, new])
}

/// Edits the entry that gives the field. With `may_add`, one is made if there is none. `names` are
/// those that the object goes by.
pub(super) fn set(
    kustomization: &mut Value,
    hotfix: &Hotfix<'_>,
    names: &[&str],
    may_add: bool,
) -> Result<()> {
    const SCALED: [&str; 4] = [
        "Deployment",
        "StatefulSet",
        "ReplicaSet",
        "ReplicationController",
    ];
    let mut entry =
        |list: &str, name: &str, is_it: &dyn Fn(&Value) -> bool, edit: &dyn Fn(&mut Value)| {
            let mut entries = kustomization.items_at(&[list]).to_vec();
            let position = entries.iter().rposition(is_it).or_else(|| {
                may_add.then(|| {
                    entries.push(Value::Map(
                        [("name".into(), name.into())].into_iter().collect(),
                    ));
                    entries.len() - 1
                })
            });
            edit(&mut entries[position.context(UNFIT)?]);
            kustomization.set_at(&[list], Value::List(entries));
            Ok(())
        };
    if let Some([old, new]) = images(hotfix) {
        let (old, new) = (Reference::of(old), Reference::of(new));
        // An earlier hotfix of the same kind may have renamed it already.
        let gives_it = |it: &Value| {
            let names = [it.str_at(&["newName"]), it.str_at(&["name"])];
            names.contains(&Some(old.name)) || names[0] == Some(new.name) && new.is_given_by(it)
        };
        return entry("images", old.name, &gives_it, &|it| new.write(&old, it));
    }
    let kind = &hotfix.declared.id.kind;
    let is_count = hotfix.path.is(&["spec", "replicas"]) && SCALED.iter().any(|it| kind.is(it));
    let count = hotfix.value.as_ref().filter(|_| is_count).context(UNFIT)?;
    let names_it = |it: &Value| it.str_at(&["name"]).is_some_and(|it| names.contains(&it));
    entry("replicas", names[0], &names_it, &|it| {
        it.set_at(&["count"], count.clone())
    })
}

/// `NAME[:TAG][@DIGEST]`.
struct Reference<'a> {
    name: &'a str,
    tag: Option<&'a str>,
    digest: Option<&'a str>,
}

impl<'a> Reference<'a> {
    fn of(image: &'a str) -> Self {
        let (rest, digest) = image
            .split_once('@')
            .map_or((image, None), |(a, b)| (a, Some(b)));
        let tagged = rest.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
        let (name, tag) = tagged.map_or((rest, None), |(name, tag)| (name, Some(tag)));
        Self { name, tag, digest }
    }

    fn is_given_by(&self, entry: &Value) -> bool {
        (entry.str_at(&["newTag"]), entry.str_at(&["digest"])) == (self.tag, self.digest)
    }

    fn write(&self, old: &Self, entry: &mut Value) {
        let new_name = Some(self.name).filter(|name| entry.str_at(&["name"]) != Some(name));
        let Some(entry) = entry.as_map_mut() else {
            return;
        };
        let mut set = |key, text: Option<&str>| match text {
            Some(text) => entry.insert(key, text.into()),
            None => drop(entry.remove(key)),
        };
        if self.name != old.name {
            set("newName", new_name);
        }
        if (self.tag, self.digest) != (old.tag, old.digest) {
            set("newTag", self.tag);
            set("digest", self.digest);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::yaml;

    #[test]
    fn an_entry_gets_only_the_parts_that_differ() {
        for (old, new, written) in [
            (
                "a:5000/web:1",
                "a:5000/web:1.10",
                "{name: web, newTag: '1.10'}",
            ),
            ("web:1", "mirror/web:1", "{name: web, newName: mirror/web}"),
            ("web:1", "web@sha256:ab", "{name: web, digest: 'sha256:ab'}"),
        ] {
            let mut entry = yaml("{name: web}");
            Reference::of(new).write(&Reference::of(old), &mut entry);
            assert_eq!(entry, yaml(written));
        }
    }
}
