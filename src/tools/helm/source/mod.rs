//! The releases that the user names: by themselves, in specs, or with their renders.

pub(crate) mod adopt;
mod names;
pub(crate) mod spec;

use anyhow::{Result, ensure};

use super::engine::{self, Everything, Intent, Release, Releases, Renderer, Voice, parse_manifest};
use crate::input::{self, in_file, name_of};
use crate::secrets::Secrets;
use crate::sift::About;
use crate::source::{Declarations, Roots, Source, SourceContext, Tree};
use crate::tools::{Selection, Tool, describe_files};
use crate::value::Text;

pub(crate) use names::{ReleaseName, Rendering};

pub(in crate::tools) struct Helm;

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
        engine::rules()
    }
}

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
