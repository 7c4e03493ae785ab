//! `--stack` and `--preview`, which take the files of more than one tool. They are read here, once,
//! since one of them may be a pipe, and each tool then tells its own by their content.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::Selection;
use crate::input::{self, name_of};

pub(super) struct StateFile {
    pub name: String,
    pub text: String,
}

#[derive(Default)]
pub(super) struct StateFiles {
    pub stacks: Vec<StateFile>,
    pub previews: Vec<StateFile>,
}

impl StateFiles {
    pub(super) fn read(selection: &Selection) -> Result<Self> {
        let read_all =
            |paths: &[PathBuf]| paths.iter().map(|path| read(path)).collect::<Result<_>>();
        Ok(Self {
            stacks: read_all(&selection.stacks)?,
            previews: read_all(&selection.previews)?,
        })
    }
}

fn read(path: &Path) -> Result<StateFile> {
    let name = name_of(path);
    ensure!(
        !is_zip_archive(path),
        "{name} is an archive, as a saved Terraform plan is; pass what `terraform show -json \
         {name}` prints"
    );
    let text = input::read_printed(path)?;
    Ok(StateFile { name, text })
}

fn is_zip_archive(path: &Path) -> bool {
    let mut start = [0; 4];
    path.is_file()
        && File::open(path).is_ok_and(|mut file| file.read_exact(&mut start).is_ok())
        && start == *b"PK\x03\x04"
}
