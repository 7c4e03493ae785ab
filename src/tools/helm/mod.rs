//! Helm: its records, its values and its renders. A release may come from the user's flags, a spec,
//! another tool's render, or a tool that embeds Helm, and all are checked in the same way.

pub(crate) mod adopt;
mod definition_rules;
mod deployer;
mod input_rules;
mod inputs;
mod manifest;
mod names;
mod object_rules;
mod record;
mod release;
mod render;
pub(crate) mod set;
pub(crate) mod spec;
mod storage;
pub(crate) mod values;
mod version;

use anyhow::{Result, ensure};

use super::{Selection, Tool, describe_files};
use crate::input;
use crate::input::{in_file, name_of};
use crate::sift::{About, describe};
use crate::source::{Declarations, Roots, Source, SourceContext, Tree};
use crate::value::{Secrets, Text};

pub(crate) use inputs::ReleaseInputs;
pub(crate) use manifest::{ChartObject, parse_manifest};
pub(crate) use names::{ReleaseName, Rendering};
pub(crate) use record::Record;
pub(crate) use release::{
    ChartIntent, Intent, PreviewPlanner, Release, SpecPlanner, StackRelease, Voice, WriteOnly,
    declare,
};
use release::{Everything, Releases};
use render::Renderer;
pub(crate) use storage::{Driver, RECORD_SECRET};
pub(crate) use version::VersionRange;

#[cfg(test)]
pub(crate) use deployer::{ControlPurpose, ControlRender, ReleaseObject, Renders, Revision};
#[cfg(fuzzing)]
pub(crate) use render::perturb;

pub(super) struct Helm;

impl Tool for Helm {
    fn describe(&self, selection: &Selection) -> Vec<String> {
        let within = selection
            .namespace
            .as_ref()
            .map(|namespace| format!(" in {namespace}"));
        let all = format!("all releases{}", within.unwrap_or_default());
        let rendered = selection
            .rendered
            .iter()
            .map(|rendering| format!("rendered {}", name_of(&rendering.file)));
        describe_files("spec", &selection.specs)
            .chain(rendered)
            .chain(
                selection
                    .releases
                    .iter()
                    .map(|release| format!("release {release}")),
            )
            .chain(selection.all_releases.then_some(all))
            .collect()
    }

    fn has_plan(&self, selection: &Selection) -> bool {
        !selection.specs.is_empty() || !selection.rendered.is_empty()
    }

    fn select(&self, selection: &Selection, roots: &mut Roots) {
        roots.recorded.push(Box::new(Named(selection.clone())));
    }

    fn rules(&self) -> Vec<&'static About> {
        object_rules::all()
            .chain(input_rules::all())
            .chain(describe(definition_rules::RULES))
            .chain([&release::PENDING])
            .collect()
    }
}

/// The releases that the user names: by themselves, in specs, or with their renders.
struct Named(Selection);

impl Source for Named {
    fn read(
        &self,
        _: &Tree,
        context: &SourceContext<'_>,
        secrets: &Secrets,
    ) -> Result<Declarations> {
        let Self(selection) = self;
        let renderer = Renderer::new(context.runtime.clone(), context.trust.clone());
        let mut releases = Vec::from_iter(selection.releases.iter().map(|name| Release {
            must_exist: true,
            ..name.release()
        }));
        for path in &selection.specs {
            releases.extend(spec::read(path, context, &renderer, secrets)?);
        }
        let mut found = Declarations::from_files(Vec::new());
        for rendering in &selection.rendered {
            let text = input::read_printed(&rendering.file)?;
            releases.push(read_rendering(rendering, &text)?);
            found.files.push(rendering.file.clone());
        }
        let namespace = selection.namespace.as_deref().map(Text::from);
        let releases = Releases {
            all: selection.all_releases.then_some(Everything { namespace }),
            renderer: Some(renderer),
            ..Releases::new(releases, Voice::User)
        };
        found.add(releases.into());
        Ok(found)
    }
}

fn read_rendering(rendering: &Rendering, text: &str) -> Result<Release> {
    let file = &rendering.file;
    let objects = in_file(file, parse_manifest(text))?;
    ensure!(
        !objects.is_empty(),
        "{} holds no manifests; check that the command that rendered it succeeded",
        name_of(file)
    );
    Ok(Release {
        intent: Some(Intent::Rendered(vec![objects])),
        ..rendering.release.release()
    })
}
