//! The namespaces that a run is limited to.

use crate::value::Text;

#[derive(Clone, Default)]
pub(crate) struct Namespaces {
    /// Empty for all.
    pub only: Vec<Text>,
    pub except: Vec<Text>,
}

impl Namespaces {
    pub(crate) fn excludes(&self, namespace: &str) -> bool {
        self.except.iter().any(|it| it == namespace)
    }

    pub(crate) fn admits(&self, namespace: &str) -> bool {
        let is_named = self.only.iter().any(|it| it == namespace);
        (is_named || self.only.is_empty()) && !self.excludes(namespace)
    }

    /// Where to list: in each one that is named, or else once in all.
    pub(crate) fn to_list(&self) -> Vec<Option<&str>> {
        if self.only.is_empty() {
            return vec![None];
        }
        Vec::from_iter(self.only.iter().map(|it| Some(it.as_str())))
    }

    /// What follows a noun to say where it is looked for, such as ` in shop, web`.
    pub(crate) fn describe(&self) -> String {
        let lists = [(" in ", &self.only), (" except in ", &self.except)].into_iter();
        let given = lists.filter(|(_, names)| !names.is_empty());
        String::from_iter(given.map(|(words, names)| words.to_owned() + &names.join(", ")))
    }
}
