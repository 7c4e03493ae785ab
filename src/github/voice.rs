//! Who we are on GitHub, and which of the things written there are ours.

use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Client, hidden};

const ACTIONS_BOT: &str = "github-actions[bot]";

/// A comment, a review comment or an issue.
#[derive(Deserialize)]
pub(super) struct Post {
    pub id: u64,
    pub html_url: Option<String>,
    body: Option<String>,
    /// Null once the account is deleted.
    user: Option<User>,
    /// An issue's number.
    #[serde(default)]
    pub number: u64,
    pub state: Option<String>,
    /// Present on a pull request in a list of issues.
    pub pull_request: Option<IgnoredAny>,
    pub in_reply_to_id: Option<u64>,
    /// Where a review comment stands. It has no line once a push has changed that.
    pub path: Option<String>,
    pub start_line: Option<usize>,
    pub line: Option<usize>,
}

#[derive(Deserialize)]
struct User {
    login: String,
}

impl Post {
    pub(super) fn body(&self) -> &str {
        self.body.as_deref().unwrap_or_default()
    }

    pub(super) fn says(&self, body: &str) -> bool {
        self.body().trim_end() == body.trim_end()
    }
}

pub(super) struct Voice<'a> {
    pub client: &'a Client,
    pub login: String,
    name: &'a str,
}

impl<'a> Voice<'a> {
    pub(super) async fn new(
        client: &'a Client,
        name: &'a str,
        login: Option<&str>,
    ) -> Result<Self> {
        let login = match login {
            Some(login) => Some(login.to_owned()),
            None => client.login().await?,
        };
        Ok(Self {
            client,
            login: login.unwrap_or_else(|| ACTIONS_BOT.to_owned()),
            name,
        })
    }

    pub(super) fn marker(&self, kind: &str) -> String {
        hidden::marker(kind, self.name)
    }

    pub(super) fn is_author_of(&self, post: &Post) -> bool {
        let is_us = |user: &User| user.login.eq_ignore_ascii_case(&self.login);
        post.user.as_ref().is_some_and(is_us)
    }

    /// Anyone can copy the marker, so the author has to match too.
    pub(super) fn wrote(&self, post: &Post, kind: &str) -> bool {
        self.is_author_of(post) && post.body().starts_with(&self.marker(kind))
    }

    /// Our posts of one kind in a list, in the list's order.
    pub(super) async fn posts(&self, path: &str, kind: &str) -> Result<Vec<Post>> {
        let mut posts: Vec<Post> = self.client.list(path).await?;
        posts.retain(|post| self.wrote(post, kind));
        Ok(posts)
    }
}
