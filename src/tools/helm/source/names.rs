//! Releases as flags and `driftsift.yaml` name them.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::Deserialize;

use crate::kubernetes::is_name;
use crate::tools::helm::engine::Release;
use crate::value::Text;

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct ReleaseName {
    pub namespace: Option<String>,
    pub name: String,
}

impl ReleaseName {
    pub(super) fn release(&self) -> Release {
        Release::named(
            self.namespace.as_deref().map(Text::from),
            self.name.as_str().into(),
        )
    }
}

impl fmt::Display for ReleaseName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.namespace {
            Some(namespace) => write!(formatter, "{namespace}/{}", self.name),
            None => formatter.write_str(&self.name),
        }
    }
}

impl FromStr for ReleaseName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (namespace, name) = text
            .split_once('/')
            .map_or((None, text), |(namespace, name)| (Some(namespace), name));
        if !is_name(name) || !namespace.is_none_or(is_name) {
            return Err(
                "a release is NAME or NAMESPACE/NAME, in lower case, as `helm list -A` shows it",
            );
        }
        Ok(Self {
            namespace: namespace.map(str::to_owned),
            name: name.to_owned(),
        })
    }
}

impl TryFrom<String> for ReleaseName {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Rendering {
    pub release: ReleaseName,
    pub file: PathBuf,
}

impl FromStr for Rendering {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (release, file) = text
            .split_once('=')
            .ok_or("name the release and the file, as in shop/api=api.yaml")?;
        Ok(Self {
            release: release.parse()?,
            file: file.into(),
        })
    }
}

impl TryFrom<String> for Rendering {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}
