//! Reads a source, the sources that it leads to, and so on to any depth.

use std::collections::HashSet;

use anyhow::Result;
use rayon::prelude::*;

use super::{Declarations, Source, SourceContext, Tree};
use crate::secrets::Secrets;

/// All that a source declares in a tree. The result has no further sources.
pub(super) fn read(
    source: &dyn Source,
    tree: &Tree,
    context: &SourceContext<'_>,
    secrets: &Secrets,
) -> Result<Declarations> {
    follow(source, |source| source.read(tree, context, secrets))
}

/// The sources at one depth are read side by side, and count in the order in which they were found.
fn follow(
    first: &dyn Source,
    read: impl Fn(&dyn Source) -> Result<Declarations> + Sync,
) -> Result<Declarations> {
    let mut visited: HashSet<String> = first.identity().into_iter().collect();
    let mut all = read(first)?;
    while !all.more.is_empty() {
        let mut sources = std::mem::take(&mut all.more);
        sources.retain(|source| source.identity().is_none_or(|it| visited.insert(it)));
        let results: Vec<_> = sources.into_par_iter().map(|it| read(&*it)).collect();
        for found in results {
            all.add(found?);
        }
    }
    Ok(all)
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use super::*;

    struct Named(&'static str);

    impl Source for Named {
        fn read(&self, _: &Tree, _: &SourceContext<'_>, _: &Secrets) -> Result<Declarations> {
            unreachable!("the test reads it by its name")
        }

        fn identity(&self) -> Option<String> {
            Some(self.0.to_owned())
        }
    }

    #[test]
    fn reads_each_source_once_though_they_form_a_cycle() {
        let read = |source: &dyn Source| {
            let name = source.identity().unwrap();
            let next: &[&str] = match &*name {
                "root" => &["left", "right"],
                "left" | "right" => &["shared"],
                _ => &["root"],
            };
            let mut found = Declarations::from_files(vec![name.into()]);
            found.more = Vec::from_iter(next.iter().map(|it| Box::new(Named(it)) as _));
            Ok(found)
        };
        let all = follow(&Named("root"), read).unwrap();
        assert_eq!(
            all.files,
            ["root", "left", "right", "shared"].map(PathBuf::from)
        );
    }
}
