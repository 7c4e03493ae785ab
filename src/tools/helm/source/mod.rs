//! The releases that the user names: by themselves, in specs, in commands, or with their renders.

pub(crate) mod adopt;
mod command;
mod names;
pub(crate) mod spec;
mod values_file;

use anyhow::{Result, ensure};

use super::engine::keep::Keeping;
use super::engine::{self, Intent, Release, Releases, Voice, parse_manifest};
use crate::input::{self, in_file, name_of};
use crate::secrets::Secrets;
use crate::sift::About;
use crate::source::{Declarations, Roots, Source, SourceContext, Tree};
use crate::tools::command::{Grammar, Invocation};
use crate::tools::{Hotfix, Proposal, Selection, Tool, describe_files};

pub(crate) use names::{ReleaseName, Rendering};

pub(in crate::tools) struct Helm;

impl Tool for Helm {
    fn describe(&self, selection: &Selection) -> Vec<String> {
        let all = format!("all releases{}", selection.namespace_scope().describe());
        let commands = (selection.invocations_of(&command::GRAMMAR))
            .map(|call| format!("helm upgrade {}", call.operands[0]));
        let rendered = selection
            .rendered
            .iter()
            .map(|rendering| format!("rendered {}", name_of(&rendering.file)));
        describe_files("spec", &selection.specs)
            .chain(commands)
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
        self.is_from_repository(selection) || !selection.rendered.is_empty()
    }

    fn is_from_repository(&self, selection: &Selection) -> bool {
        !selection.specs.is_empty() || selection.invocations_of(&command::GRAMMAR).next().is_some()
    }

    fn grammar(&self) -> Option<&'static Grammar> {
        Some(&command::GRAMMAR)
    }

    fn take_command(&self, call: &Invocation, selection: &mut Selection) -> Result<()> {
        selection.aim_at(command::aim_of(call)?)
    }

    fn select(&self, selection: &Selection, roots: &mut Roots) {
        roots.recorded.push(Box::new(Named(selection.clone())));
        for file in &selection.specs {
            let source = Box::new(spec::SpecAt(file.clone()));
            roots.rendered.push((file.clone(), source));
        }
        for call in selection.invocations_of(&command::GRAMMAR) {
            let source = Box::new(command::Upgrade(call.clone()));
            roots.rendered.push((call.folder().to_owned(), source));
        }
    }

    fn keep<'a>(
        &self,
        hotfixes: &'a [Hotfix<'a>],
        context: &'a SourceContext<'a>,
        secrets: &'a Secrets,
    ) -> Vec<Proposal<'a>> {
        engine::propose(hotfixes, &Keeping::new(context, secrets))
    }

    fn rules(&self) -> Vec<&'static About> {
        engine::rules()
    }
}

struct Named(Selection);

impl Source for Named {
    fn read(&self, _: &Tree, _: &SourceContext<'_>, _: &Secrets) -> Result<Declarations> {
        let Self(selection) = self;
        let mut releases = Vec::from_iter(selection.releases.iter().map(|name| Release {
            must_exist: true,
            ..name.release()
        }));
        let mut found = Declarations::from_files(Vec::new());
        for rendering in &selection.rendered {
            let text = input::read_printed(&rendering.file)?;
            releases.push(read_rendering(rendering, &text)?);
            found.files.push(rendering.file.clone());
        }
        let releases = Releases {
            all: selection.all_releases.then(|| selection.namespace_scope()),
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
