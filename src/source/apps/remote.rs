//! Whether two URLs name one git repository.

/// The host and the path, which are the same over SSH and HTTPS.
pub(super) fn identity(url: &str) -> String {
    let url = url.trim().to_lowercase();
    let (host, path) = match url.split_once("://") {
        Some((_, rest)) => rest.split_once('/').unwrap_or((rest, "")),
        // `git@host:path`, or else a folder.
        None => (url
            .split_once([':', '/'])
            .filter(|_| url.contains([':', '@'])))
        .unwrap_or(("", &url)),
    };
    let host = host.rsplit('@').next().unwrap_or(host);
    let host = host.split(':').next().unwrap_or(host);
    // Hosts such as GitHub's also serve SSH under a name of its own, for port 443.
    let host = (host.strip_prefix("ssh.").or(host.strip_prefix("altssh."))).unwrap_or(host);
    let path = path.trim_matches('/');
    format!("{host}/{}", path.strip_suffix(".git").unwrap_or(path))
}

#[cfg(test)]
mod tests {
    use super::identity;

    #[test]
    fn the_protocol_the_login_and_the_suffix_do_not_count() {
        for url in [
            "https://github.com/Acme/fleet",
            "https://x-access-token:a@b@github.com/acme/fleet.git/",
            "ssh://git@github.com:22/acme/fleet",
            "ssh://git@ssh.github.com:443/acme/fleet.git",
            "git@github.com:acme/fleet.git",
            "git@github.com/acme/fleet",
        ] {
            assert_eq!(identity(url), "github.com/acme/fleet", "{url}");
        }
        assert_eq!(identity("file:///srv/fleet.git"), identity("/srv/fleet"));
    }

    #[test]
    fn the_host_and_the_whole_path_do() {
        for url in [
            "https://gitlab.com/acme/fleet",
            "https://github.com/other/fleet",
            "https://github.com/acme/fleet-charts",
        ] {
            assert_ne!(identity(url), "github.com/acme/fleet", "{url}");
        }
    }
}
