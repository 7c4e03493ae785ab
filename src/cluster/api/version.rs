//! The oldest Kubernetes whose defaults and field ownership the rules have been tested against.

use super::Api;

const OLDEST: (u32, u32) = (1, 29);

impl Api {
    /// Such as `(1, 34)`.
    pub(crate) fn minor_release(&self) -> Option<(u32, u32)> {
        major_and_minor(self.version.as_deref()?)
    }

    pub(in crate::cluster) fn version_warning(&self) -> Option<String> {
        let version = self.minor_release()?;
        (version < OLDEST).then(|| {
            format!(
                "Kubernetes {}.{} is older than {}.{}, the oldest that driftsift supports. It has \
                 other defaults, and may not record who wrote what, so some findings may be false.",
                version.0, version.1, OLDEST.0, OLDEST.1
            )
        })
    }
}

/// Vendors add to the version, as in `v1.30.4-eks-a737599` and `v1.30.4+k3s1`.
fn major_and_minor(version: &str) -> Option<(u32, u32)> {
    let mut numbers = version.trim_start_matches('v').split(['.', '-', '+']);
    Some((numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
}
