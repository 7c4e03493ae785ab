//! Asks a repository or a registry which archive it has for a chart today, so that a kept one can
//! be used. No request has credentials, so a chart that takes some has no answer and is not kept.
//!
//! An answer only predicts what Helm would fetch. The cache keeps an archive under it only once Helm
//! has fetched that very archive, so a wrong prediction costs a download and nothing else.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use http::{HeaderMap, Method, StatusCode, header};
use http_body_util::{BodyExt, Limited};
use reqwest::{Client, Url};

use super::cache::Key;
use crate::input::{self, MIB};
use crate::memo::Memo;
use crate::runtime::Runtime;
use crate::secrets::SHORTEST_IN_WORD;
use crate::tools::helm::engine::VersionRange;
use crate::value::{Text, Value};

const PATIENCE: Duration = Duration::from_secs(5);
const LARGEST_ANSWER: usize = 4 * MIB;

pub(super) struct Offers {
    runtime: Runtime,
    client: LazyLock<Option<Client>>,
    /// By the index's file.
    indexes: Memo<PathBuf, Arc<Index>>,
}

/// Each chart's entries. <https://helm.sh/docs/topics/chart_repository/#the-index-file>
type Index = HashMap<Text, Vec<Entry>>;

struct Entry {
    version: Text,
    digest: Text,
    url: Text,
}

struct Answer {
    status: StatusCode,
    headers: HeaderMap,
    json: Value,
}

impl Offers {
    pub(super) fn new(runtime: Runtime) -> Self {
        Self {
            runtime,
            client: LazyLock::new(|| Client::builder().timeout(PATIENCE).build().ok()),
            indexes: Memo::default(),
        }
    }

    /// `index` is the file in which Helm will look the chart up.
    pub(super) fn in_repository(
        &self,
        (url, index): (&str, &Path),
        chart: &str,
        wanted: &str,
    ) -> Option<Key> {
        let root = open_url(&format!("{}/", url.trim_end_matches('/')))?;
        let index = (self.indexes).get(index.to_owned(), || Arc::new(read_index(index)));
        let entries = index.get(chart)?;
        let versions = Vec::from_iter(entries.iter().map(|it| it.version.as_str()));
        let (version, choice) = choose(&versions, wanted)?;
        // Which of two entries for one version counts is Helm's to say.
        let [entry] = Vec::from_iter(entries.iter().filter(|it| it.version == version))[..] else {
            return None;
        };
        if let Some(address) = entry.url.strip_prefix("oci://") {
            return Some(self.in_registry(address, "")?.given(&choice));
        }
        // Helm does not hold an archive to the index's digest, so one may be replaced without it.
        let archive = root
            .join(&entry.url)
            .ok()
            .filter(|it| !may_grant_access(it))?;
        let Answer {
            status, headers, ..
        } = self.ask(Method::HEAD, archive.clone(), None)?;
        let [tag, time, size] = [header::ETAG, header::LAST_MODIFIED, header::CONTENT_LENGTH]
            .map(|name| headers.get(name));
        (status.is_success() && tag.or(time).is_some()).then_some(())?;
        let grounds = format!("{choice} {archive} {tag:?} {time:?} {size:?}");
        Some(Key::new(&entry.digest)?.given(&grounds))
    }

    /// `address` is what follows `oci://`. It may end in a tag or a digest.
    /// <https://helm.sh/docs/topics/registries/#helm-chart-manifest>
    pub(super) fn in_registry(&self, address: &str, wanted: &str) -> Option<Key> {
        const CHART: &str = "application/vnd.cncf.helm.chart.content.v1.tar+gzip";
        let (host, path) = address.split_once('/')?;
        let (name, pinned) = path.split_once([':', '@']).unwrap_or((path, ""));
        let root = open_url(&match host {
            "docker.io" => format!("https://registry-1.docker.io/v2/{name}/"),
            _ if is_loopback(host) => format!("http://{host}/v2/{name}/"),
            _ => format!("https://{host}/v2/{name}/"),
        })?;
        let mut token = None;
        let mut get = |path: &str| self.get_as_anyone(root.join(path).ok()?, &mut token);
        let (tag, choice) = match (pinned, wanted) {
            ("", _) if VersionRange::parse(wanted)?.is_open() => {
                let listed = get("tags/list?n=1000")?;
                let tags = listed.items_at(&["tags"]).iter().filter_map(Value::as_str);
                // A tag cannot have a plus.
                let versions = Vec::from_iter(tags.map(|tag| tag.replace('_', "+")));
                let versions = Vec::from_iter(versions.iter().map(String::as_str));
                choose(&versions, wanted).map(|(version, choice)| (version.to_owned(), choice))?
            }
            ("", only) | (only, "") if !only.contains('@') => (only.to_owned(), String::new()),
            // Helm checks that the two agree.
            _ => return None,
        };
        let manifest = get(&format!("manifests/{}", tag.replace('+', "_")))?;
        let layers = manifest.items_at(&["layers"]).iter();
        let mut charts = layers.filter(|it| it.str_at(&["mediaType"]) == Some(CHART));
        Some(Key::new(charts.next_back()?.str_at(&["digest"])?)?.given(&choice))
    }

    /// Most registries want a token even for what is public, and give one to whoever asks. None for
    /// a list that has more pages. <https://distribution.github.io/distribution/spec/auth/token/>
    fn get_as_anyone(&self, url: Url, token: &mut Option<Text>) -> Option<Value> {
        let mut answer = self.ask(Method::GET, url.clone(), token.as_deref())?;
        if answer.status == StatusCode::UNAUTHORIZED {
            let challenge = answer
                .headers
                .get(header::WWW_AUTHENTICATE)?
                .to_str()
                .ok()?;
            let challenge = challenge.strip_prefix("Bearer ")?;
            let part = |name: &str| {
                challenge
                    .split_once(&format!("{name}=\""))?
                    .1
                    .split('"')
                    .next()
            };
            let query = ["service", "scope"].map(|name| Some((name, part(name)?)));
            let issuer = Url::parse_with_params(part("realm")?, query.iter().flatten()).ok()?;
            let issued = self.ask(Method::GET, issuer, None)?.json;
            let issued = issued
                .str_at(&["token"])
                .or(issued.str_at(&["access_token"]));
            answer = self.ask(Method::GET, url, Some(token.insert(issued?.into())))?;
        }
        let is_whole = answer.status.is_success() && !answer.headers.contains_key(header::LINK);
        is_whole.then_some(answer.json)
    }

    fn ask(&self, method: Method, url: Url, token: Option<&str>) -> Option<Answer> {
        const ACCEPTED: &str = "application/vnd.oci.image.manifest.v1+json, */*";
        let mut request =
            (self.client.as_ref()?.request(method, url)).header(header::ACCEPT, ACCEPTED);
        if let Some(token) = token {
            request = request.bearer_auth(token);
        }
        let exchange = async {
            let (head, body) = http::Response::from(request.send().await.ok()?).into_parts();
            let body = Limited::new(body, LARGEST_ANSWER).collect().await.ok()?;
            Some(Answer {
                status: head.status,
                headers: head.headers,
                json: serde_json::from_slice(&body.to_bytes()).unwrap_or_default(),
            })
        };
        self.runtime.wait(exchange).ok()?
    }
}

/// The version that Helm takes, and all that its choice rests on.
fn choose<'a>(versions: &[&'a str], wanted: &str) -> Option<(&'a str, String)> {
    if let Some(exact) = versions.iter().find(|it| **it == wanted) {
        return Some((exact, String::new()));
    }
    let newest = VersionRange::parse(wanted)?.newest_of(versions)?;
    Some((newest, format!("{wanted} {versions:?}")))
}

fn read_index(file: &Path) -> Index {
    let documents = input::read_text(file).and_then(|text| input::documents(&text));
    let index = documents.into_iter().flatten().next();
    let index: Value = index.map(|it| it.value).unwrap_or_default();
    let text = |value: Option<&Value>| value.and_then(Value::scalar_text).unwrap_or_default();
    let entry = |entry: &Value| Entry {
        version: text(entry.get("version")),
        digest: text(entry.get("digest")),
        url: text(entry.items_at(&["urls"]).first()),
    };
    (index.entries_at(&["entries"]))
        .map(|(chart, entries)| {
            (
                chart.clone(),
                entries.items_at(&[]).iter().map(entry).collect(),
            )
        })
        .collect()
}

/// Like Docker, we expect a registry on this machine to speak plain HTTP.
pub(super) fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').map_or(host, |(name, _)| name);
    matches!(name, "localhost" | "127.0.0.1" | "[::1]")
}

/// None if a URL that the user gave may be a secret. Pipelines hand those over in the environment.
fn open_url(text: &str) -> Option<Url> {
    let mut values = std::env::vars_os().filter_map(|(_, value)| value.into_string().ok());
    let is_handed_over = values.any(|it| it.len() >= SHORTEST_IN_WORD && text.contains(&it));
    (Url::parse(text).ok()).filter(|url| !is_handed_over && !may_grant_access(url))
}

/// Some hosts take a token as a part of the path.
fn may_grant_access(url: &Url) -> bool {
    let may_be_token = |word: &str| {
        let is_telling = |it: char| it.is_ascii_uppercase() || it.is_ascii_digit();
        word.len() >= SHORTEST_IN_WORD && word.contains(is_telling)
    };
    let mut words = url.path().split(|it: char| !it.is_ascii_alphanumeric());
    url.authority().contains('@') || url.query().is_some() || words.any(may_be_token)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_that_may_grant_access_is_not_open() {
        assert!(open_url("https://charts.example.com/stable/shop-1.2.0.tgz").is_some());
        for url in [
            "https://charts.example.com/Xk29fLq0Zr/helm",
            "https://token@charts.example.com",
            "https://charts.example.com/shop.tgz?signature=a",
        ] {
            assert!(open_url(url).is_none(), "{url}");
        }
    }
}
