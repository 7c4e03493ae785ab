//! The parts of a changed text that a chart may take from different values.

/// A part as the code has it and as the cluster does, with words that a value for it may have.
pub(super) struct Piece<'a> {
    pub old: &'a str,
    pub new: &'a str,
    pub words: &'a str,
}

/// Each way to take the change apart. Only the parts that differ are listed.
pub(super) fn ways<'a>(field: &str, old: &'a str, new: &'a str) -> Vec<Vec<Piece<'a>>> {
    let piece = |(old, new), words| Piece { old, new, words };
    let mut ways = vec![vec![piece((old, new), "")]];
    if field == "image" {
        let (old, new) = (Image::of(old), Image::of(new));
        let ends = || {
            [
                piece((old.tag, new.tag), "tag version"),
                piece((old.digest, new.digest), "digest sha"),
            ]
        };
        let name = [piece((old.name, new.name), "repository name")];
        ways.push(name.into_iter().chain(ends()).collect());
        let (old, new) = (old.registry_and_path(), new.registry_and_path());
        let name = [
            piece((old.0, new.0), "registry"),
            piece((old.1, new.1), "repository name"),
        ];
        ways.push(name.into_iter().chain(ends()).collect());
    } else if old.contains('\n') && old.lines().count() == new.lines().count() {
        let lines = old.lines().map(str::trim).zip(new.lines().map(str::trim));
        ways.push(lines.map(|pair| piece(pair, pair.0)).collect());
    } else if let Some((name, _)) = old.split_once('=') {
        ways[0][0].words = name;
    }
    (ways.iter_mut()).for_each(|pieces| pieces.retain(|it| it.old != it.new));
    ways
}

impl<'a> Piece<'a> {
    /// What a part of the old text has to become, if nothing outside it has changed.
    pub(super) fn in_place_of(&self, part: &str) -> Option<&'a str> {
        let is_whole_word = |at: usize| {
            let joins = |it: Option<char>| it.is_some_and(|it| it.is_ascii_digit());
            !joins(self.old[..at].chars().next_back())
                && !joins(self.old[at + part.len()..].chars().next())
        };
        let places = self.old.match_indices(part).map(|(at, _)| at);
        places.filter(|at| is_whole_word(*at)).find_map(|at| {
            let rest = self.new.strip_prefix(&self.old[..at])?;
            rest.strip_suffix(&self.old[at + part.len()..])
        })
    }

    /// What a value that is blank so far may have to be: all of it, or what follows a fixed start.
    pub(super) fn endings(&self) -> impl Iterator<Item = &'a str> {
        let after_name = ["=", ": "].into_iter().find_map(|separator| {
            let (name, _) = self.old.split_once(separator)?;
            self.new.strip_prefix(name)?.strip_prefix(separator)
        });
        let after_start = ["v", "sha256:"]
            .into_iter()
            .find_map(|it| self.new.strip_prefix(it));
        after_name.into_iter().chain([self.new]).chain(after_start)
    }
}

struct Image<'a> {
    name: &'a str,
    tag: &'a str,
    digest: &'a str,
}

impl<'a> Image<'a> {
    fn of(reference: &'a str) -> Self {
        let (tagged, digest) = reference.split_once('@').unwrap_or((reference, ""));
        // The colon may be that of a registry's port.
        let split = tagged
            .rsplit_once(':')
            .filter(|(_, tag)| !tag.contains('/'));
        let (name, tag) = split.unwrap_or((tagged, ""));
        Self { name, tag, digest }
    }

    fn registry_and_path(&self) -> (&'a str, &'a str) {
        let is_host = |it: &str| it.contains(['.', ':']) || it == "localhost";
        let split = self
            .name
            .split_once('/')
            .filter(|(first, _)| is_host(first));
        split.unwrap_or(("", self.name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_registry_with_a_port_is_no_tag() {
        let found = ways("image", "hub.io:5000/web:1@sha256:a", "hub.io:5000/api:1");
        let parts = Vec::from_iter(found[2].iter().map(|it| (it.old, it.new)));
        assert_eq!(parts, [("web", "api"), ("sha256:a", "")]);
    }

    #[test]
    fn a_part_is_replaced_only_if_the_rest_stays() {
        let piece = &ways("args", "--pool=12,idle=2", "--pool=12,idle=40")[0][0];
        assert_eq!(piece.in_place_of("2"), Some("40"));
        assert_eq!(piece.in_place_of("12"), None);
    }
}
