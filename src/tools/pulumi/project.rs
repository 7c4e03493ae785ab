//! The folders of a Pulumi project.
//! <https://www.pulumi.com/docs/iac/concepts/projects/project-file/>

use std::path::{Path, PathBuf};

use crate::input;

/// The path that a key of the project file names.
fn path_at(project: &Path, key: &str) -> Option<PathBuf> {
    ["Pulumi.yaml", "Pulumi.yml", "Pulumi.json"]
        .into_iter()
        .find_map(|name| {
            let documents = input::documents(&input::read_text(&project.join(name)).ok()?).ok()?;
            Some(project.join(documents.first()?.value.str_at(&[key])?))
        })
}

/// The file that has a stack's configuration, if there is one.
pub(super) fn settings_file(project: &Path, stack: &str) -> Option<PathBuf> {
    let folder = path_at(project, "stackConfigDir").unwrap_or_else(|| project.to_owned());
    let files = ["yaml", "yml", "json"].map(|end| folder.join(format!("Pulumi.{stack}.{end}")));
    files.into_iter().find(|file| file.is_file())
}

/// Where the program runs, and so where its relative paths start: the project's folder, or the one
/// that `main` names in its project file.
pub(super) fn program_folder(project: &Path) -> PathBuf {
    match path_at(project, "main") {
        Some(folder) if folder.is_dir() => folder,
        Some(file) if file.is_file() => file.with_file_name(""),
        _ => project.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_project_in_json_may_keep_its_stacks_in_another_folder() {
        let folder = tempfile::tempdir().unwrap();
        let (project, settings) = (folder.path(), folder.path().join("stacks/Pulumi.prod.json"));
        std::fs::create_dir(project.join("stacks")).unwrap();
        std::fs::write(&settings, "{}").unwrap();
        assert_eq!(settings_file(project, "prod"), None);
        std::fs::write(
            project.join("Pulumi.json"),
            r#"{"stackConfigDir": "stacks"}"#,
        )
        .unwrap();
        assert_eq!(settings_file(project, "prod"), Some(settings));
    }
}
