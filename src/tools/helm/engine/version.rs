//! Chart version ranges as Helm reads them. Cargo's dialect, which `semver::VersionReq` speaks,
//! takes `1.2.3` for `^1.2.3`, and npm's has no `!=`.

use std::cmp::Ordering;

use semver::{BuildMetadata, Prerelease, Version};

/// Alternatives, each of which is conditions that must all hold.
pub(crate) struct VersionRange(Vec<Vec<Condition>>);

struct Condition {
    operator: &'static str,
    /// The version, with zeros for the parts that are left out or wild.
    floor: Version,
    /// How many of its three numbers are given.
    given: usize,
}

/// Longer ones first, so that each is found whole.
const OPERATORS: [&str; 11] = ["!=", ">=", "=>", "<=", "=<", "~>", ">", "<", "=", "~", "^"];

impl VersionRange {
    /// An empty range admits every version that is no pre-release.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let text = Some(text.trim())
            .filter(|text| !text.is_empty())
            .unwrap_or("*");
        text.split("||")
            .map(conditions)
            .collect::<Option<_>>()
            .map(Self)
    }

    /// Whether it can mean more than one version.
    pub(crate) fn is_open(&self) -> bool {
        let is_exact = |only: &Condition| only.operator == "=" && only.given == 3;
        !matches!(&self.0[..], [all] if matches!(&all[..], [only] if is_exact(only)))
    }

    pub(super) fn newest_of<'a>(&self, versions: &[&'a str]) -> Option<&'a str> {
        let admitted = versions.iter().copied().filter(|it| self.admits(it));
        admitted.max_by_key(|it| partial(it))
    }

    pub(crate) fn admits(&self, version: &str) -> bool {
        let Some((version, 1..)) = partial(version.trim()) else {
            return false;
        };
        self.0.iter().any(|all| {
            let allows_prerelease = version.pre.is_empty()
                || all.iter().any(|condition| !condition.floor.pre.is_empty());
            allows_prerelease && all.iter().all(|condition| condition.holds(&version))
        })
    }
}

fn conditions(text: &str) -> Option<Vec<Condition>> {
    let mut words = text
        .split([' ', '\t', ','])
        .filter(|word| !word.is_empty())
        .peekable();
    let mut all = Vec::new();
    let mut add = |operator, version| {
        partial(version).map(|(floor, given)| {
            all.push(Condition {
                operator,
                floor,
                given,
            })
        })
    };
    while let Some(word) = words.next() {
        match OPERATORS
            .into_iter()
            .find(|operator| word.starts_with(operator))
        {
            Some(operator) if operator == word => add(operator, words.next()?)?,
            Some(operator) => add(operator, &word[operator.len()..])?,
            None if words.next_if_eq(&"-").is_some() => {
                add(">=", word).and(add("<=", words.next()?))?
            }
            None => add("=", word)?,
        }
    }
    (!all.is_empty()).then_some(all)
}

fn partial(text: &str) -> Option<(Version, usize)> {
    let text = text.strip_prefix('v').unwrap_or(text);
    let (text, build) = text.split_once('+').unwrap_or((text, ""));
    let (core, pre) = text.split_once('-').unwrap_or((text, ""));
    let parts = core
        .split('.')
        .take_while(|part| !matches!(*part, "*" | "x" | "X"));
    let numbers: Vec<u64> = parts
        .map(|part| part.parse().ok())
        .collect::<Option<_>>()
        .filter(|numbers: &Vec<u64>| numbers.len() <= 3)?;
    let number = |index: usize| numbers.get(index).copied().unwrap_or_default();
    let (pre, build) = (Prerelease::new(pre).ok()?, BuildMetadata::new(build).ok()?);
    Some((
        Version {
            major: number(0),
            minor: number(1),
            patch: number(2),
            pre,
            build,
        },
        numbers.len(),
    ))
}

impl Condition {
    fn holds(&self, version: &Version) -> bool {
        let numbers = |version: &Version| [version.major, version.minor, version.patch];
        let (ours, theirs) = (numbers(&self.floor), numbers(version));
        let shares = |count: usize| ours[..count] == theirs[..count];
        let precedence = version.cmp_precedence(&self.floor);
        let order = if self.given < 3 {
            theirs[..self.given].cmp(&ours[..self.given])
        } else {
            precedence
        };
        match self.operator {
            "=" => {
                order.is_eq() && (self.floor.build.is_empty() || self.floor.build == version.build)
            }
            "!=" => order.is_ne(),
            ">" => order.is_gt(),
            "<" => precedence == Ordering::Less,
            ">=" | "=>" => precedence.is_ge(),
            "<=" | "=<" => order.is_le(),
            "~" | "~>" if self.given == 3 && ours == [0; 3] => precedence.is_ge(),
            "~" | "~>" => precedence.is_ge() && shares(self.given.min(2)),
            // `^` keeps the first number that is not zero.
            _ => {
                precedence.is_ge()
                    && shares(
                        ours.iter()
                            .position(|number| *number > 0)
                            .map_or(3, |index| index + 1)
                            .min(self.given),
                    )
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn admits_what_helm_admits() {
        for (range, admitted, refused) in [
            ("1.2.3", "v1.2.3", "1.2.4"),
            ("", "9.0.0", "1.0.0-rc.1"),
            ("1.2", "1.2.9", "1.3.0"),
            ("1.x", "1.9.0", "2.0.0"),
            ("^1.2", "1.9.0", "1.1.0"),
            ("^0.2.3", "0.2.9", "0.3.0"),
            ("^0.0.3", "0.0.3", "0.0.4"),
            ("~1.2.3", "1.2.9", "1.3.0"),
            ("~1", "1.9.0", "2.0.0"),
            ("~0.0.0", "1.2.3", "1.0.0-rc.1"),
            (">= 1.2, < 2, != 1.5.0", "1.6.0", "1.5.0"),
            (">1.2", "1.3.0", "1.2.5"),
            ("1.2 - 1.4", "1.4.9", "1.5.0"),
            ("1.0.0 || ^3", "3.1.0", "2.0.0"),
            (">=1.20.0-0", "1.30.2-eks.1", "1.19.0"),
        ] {
            let parsed = VersionRange::parse(range).unwrap();
            assert!(
                parsed.admits(admitted) && !parsed.admits(refused),
                "{range}"
            );
        }
    }

    #[test]
    fn only_an_exact_version_is_pinned() {
        let is_open = |text| VersionRange::parse(text).unwrap().is_open();
        assert_eq!(
            [" 1.2.3", "", "1.2", "^1.2.3"].map(is_open),
            [false, true, true, true]
        );
    }
}
