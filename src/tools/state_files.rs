//! `--stack` and `--preview`, which take the files of more than one tool. They are read here, once,
//! since one of them may be a pipe, and their content tells which tool's source they lead to.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Selection, Tool, pulumi, terraform};
use crate::input::{self, name_of};
use crate::secrets::Secrets;
use crate::source::{Declarations, Roots, Source, SourceContext, Tree};

pub(super) struct StateFile {
    pub name: String,
    pub text: String,
}

pub(super) struct StateFiles;

impl Tool for StateFiles {
    fn select(&self, selection: &Selection, roots: &mut Roots) {
        roots.recorded.push(Box::new(States(selection.clone())));
    }
}

/// Every state and plan, with those that a program prints, since a plan may belong to any of them.
struct States(Selection);

impl Source for States {
    fn read(&self, _: &Tree, _: &SourceContext<'_>, _: &Secrets) -> Result<Declarations> {
        let Self(selection) = self;
        let read_all = |paths: &[PathBuf]| -> Result<Vec<StateFile>> {
            paths.iter().map(|path| read(path)).collect()
        };
        let (mut stacks, mut previews) =
            (read_all(&selection.stacks)?, read_all(&selection.previews)?);
        let mut found =
            Declarations::from_files([&*selection.stacks, &selection.previews].concat());
        let of_terraform = terraform::States::take(selection, &mut stacks, &mut previews)?;
        found.more.push(Box::new(of_terraform));
        // Pulumi has the words for a file that is neither tool's.
        let of_pulumi = pulumi::Stacks::new(selection, stacks, previews);
        found.more.push(Box::new(of_pulumi));
        Ok(found)
    }
}

fn read(path: &Path) -> Result<StateFile> {
    let name = name_of(path);
    ensure!(
        !is_zip_archive(path),
        "{name} is an archive, as a saved Terraform plan is; pass what `terraform show -json \
         {name}` prints"
    );
    let text = input::read_printed_json(path)?;
    Ok(StateFile { name, text })
}

fn is_zip_archive(path: &Path) -> bool {
    let mut start = [0; 4];
    path.is_file()
        && File::open(path).is_ok_and(|mut file| file.read_exact(&mut start).is_ok())
        && start == *b"PK\x03\x04"
}
