//! Words that look random. People write words and machines make keys, so this finds a credential
//! in any syntax and under any name. What is random and known to be public is spared.

use std::ops::Range;

use super::extent::{ahead, behind};
use super::{runs, span_of};
use crate::secrets::{Label, Naming, names, ordinary};

/// For each of `a` to `z`, the letters that often follow it. These 250 pairs are 95% of those in
/// the words of Helm charts and their manuals, and 37% of those in random letters.
const FOLLOWERS: [&str; 26] = [
    "bcdfgiklmnprstuvy",
    "aeilorsu",
    "acehiklortu",
    "adeilorsu",
    "acdefgilmnpqrstuvwx",
    "aefiloru",
    "aehilnorsu",
    "aeiotu",
    "abcdefglmnoprstvxz",
    "e",
    "eisu",
    "adeilostuy",
    "abeimopsu",
    "acdefgilnostuv",
    "abcdgiklmnoprstuvw",
    "aehiloprstu",
    "u",
    "acdegikmnoprstuvy",
    "acehiklopstuy",
    "acehilorstuy",
    "abcdeilmnprst",
    "aeio",
    "aehinors",
    "ceipt",
    "ps",
    "ae",
];

/// How far the text around a word is read to tell what the word is.
const SURROUNDINGS: usize = 300;

/// The random words in a text that has this label.
pub(crate) fn random_words<'a>(label: Label<'_>, text: &'a str) -> Vec<&'a str> {
    if is_public_field(label, text) {
        return Vec::new();
    }
    let (mut found, mut is_in_public_block) = (Vec::new(), false);
    for word in text.split(|c: char| c.is_whitespace() || "\"'`".contains(c)) {
        // A certificate or a public key in PEM. A private one is found by its shape.
        is_in_public_block |= word.starts_with("CERTIFICATE-----") || word == "PUBLIC";
        is_in_public_block &= is_in_pem(word, text);
        if !is_in_public_block && !is_public_key(word) {
            let random = stretches(word).filter(|stretch| is_random(word, stretch, text));
            let spans = random.filter_map(|it| Some(it.first()?.start..it.last()?.end));
            let secret = spans.filter(|span| !ends_in_an_arn(&word[..span.end]));
            found.extend(secret.map(|span| without_readable_segments(&word[span])));
        }
    }
    found
}

/// Whether all of a text is one random word.
pub(crate) fn looks_random(text: &str) -> bool {
    !text.contains(char::is_whitespace) && !random_words(Label::default(), text).is_empty()
}

fn is_public_field(label: Label<'_>, text: &str) -> bool {
    const OF_A_BUILD: &str = "image tag repository version revision commit uid";
    /// `-----BEGIN CERT` in base64, as a `caBundle` starts.
    const CERTIFICATE: &str = "LS0tLS1CRUdJTiBDRVJU";
    label.naming == Naming::Schema
        || !text.contains(|c: char| c.is_whitespace() || c == '?')
            && (names::last_word_is(label.name, OF_A_BUILD)
                || names::last_word_is(label.name, "name namespace")
                    && ordinary::is_object_name(text)
                || text.starts_with(CERTIFICATE))
}

/// Whether a word can be part of a block of PEM that has begun and not yet ended.
fn is_in_pem(word: &str, text: &str) -> bool {
    let before = &text[..span_of(word, text).start];
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/=\\".contains(c);
    if word.contains("CERTIFICATE-----") || word == "PUBLIC" {
        before.ends_with("-----BEGIN ")
    } else {
        word.starts_with("KEY-----") && before.ends_with("PUBLIC ") || word.chars().all(is_base64)
    }
}

/// As `authorized_keys` and `known_hosts` have one.
fn is_public_key(word: &str) -> bool {
    ["AAAAB3Nza", "AAAAC3Nza", "AAAAE2Vj"]
        .iter()
        .any(|start| word.starts_with(start))
}

/// Whether a text ends within the resource of an `arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE`.
fn ends_in_an_arn(text: &str) -> bool {
    let is_in_one = |c: char| c.is_ascii_alphanumeric() || ":/-_.*+!".contains(c);
    let last = behind(text, SURROUNDINGS).rsplit(|c| !is_in_one(c)).next();
    let arn = last.and_then(|last| last.split_once("arn:aws"));
    arn.is_some_and(|(_, rest)| rest.matches(':').count() >= 4)
}

/// Leaves out the `web/` of `web/73e2d6bc24d8a067`. Base64 has slashes too, so beside capitals
/// only a word counts as readable.
fn without_readable_segments(mut path: &str) -> &str {
    let may_be_base64 = path.contains(char::is_uppercase);
    let is_readable = |segment: &str| {
        let has_a_word = || (segment.split('-')).any(|it| it.len() >= 3 && ordinary::is_word(it));
        ordinary::is_object_name(segment)
            && ordinary::is_made_of_words(segment)
            && !segment.split(['-', '.']).any(is_jumble)
            && (!may_be_base64 || has_a_word())
    };
    while let Some((_, rest)) = path.split_once('/').filter(|(it, _)| is_readable(it)) {
        path = rest;
    }
    while let Some((rest, _)) = path.rsplit_once('/').filter(|(_, it)| is_readable(it)) {
        path = rest;
    }
    path
}

/// The runs of letters and digits in a word, in groups that could each be one credential. Plain
/// words are left out, and part the groups.
fn stretches(word: &str) -> impl Iterator<Item = Vec<Range<usize>>> {
    let mut groups: Vec<Vec<Range<usize>>> = vec![Vec::new()];
    for run in runs(word, |c| c.is_ascii_alphanumeric()) {
        let is_set_off = |previous: &Range<usize>| {
            let is_name = |run: &Range<usize>| !is_mixed(&word[run.clone()]);
            word[previous.end..run.start].contains(['=', ':', ',', ';', '@', '?'])
                && (is_name(previous) || is_name(&run))
        };
        let is_plain = is_plain(&word[run.clone()]);
        if is_plain || (groups.last().and_then(|group| group.last())).is_some_and(is_set_off) {
            groups.push(Vec::new());
        }
        if let Some(group) = groups.last_mut().filter(|_| !is_plain) {
            group.push(run);
        }
    }
    groups.into_iter().filter(|group| !group.is_empty())
}

fn is_random(word: &str, stretch: &[Range<usize>], text: &str) -> bool {
    let runs = stretch.iter().map(|run| &word[run.clone()]);
    runs.clone().any(|run| {
        let place = span_of(run, text);
        let before = behind(&text[..place.start], SURROUNDINGS);
        let after = ahead(&text[place.end..], SURROUNDINGS);
        opens_an_address(before, run, after) || is_jumble(run) && !is_public(before, run, after)
    }) || is_jumble_with_signs(runs)
}

/// How many of a run's neighbouring characters would surprise a reader.
fn surprises(run: &str) -> usize {
    let bytes = run.as_bytes();
    let is_usual = |pair: &[u8]| {
        let [first, second] = [pair[0], pair[1]].map(|byte| byte.to_ascii_lowercase());
        let followers = FOLLOWERS.get(usize::from(first.wrapping_sub(b'a')));
        followers.is_some_and(|followers| followers.as_bytes().contains(&second))
    };
    // `Config`, in `httpSDConfig`.
    let starts_a_word = |at: usize| {
        bytes.get(at..at + 4).is_some_and(|word| {
            word[0].is_ascii_uppercase()
                && word[1..].iter().all(u8::is_ascii_lowercase)
                && word.windows(2).all(is_usual)
        })
    };
    let is_surprising = |(at, pair): &(usize, &[u8])| match pair {
        _ if pair[0] == pair[1] || pair.iter().all(u8::is_ascii_digit) => false,
        _ if starts_a_word(at + 1) || starts_a_word(*at) => false,
        [b'a'..=b'z', b'A'..=b'Z'] => true,
        [b'A'..=b'Z', b'a'..=b'z'] if *at > 0 && bytes[at - 1].is_ascii_uppercase() => true,
        _ => !is_usual(pair),
    };
    bytes.windows(2).enumerate().filter(is_surprising).count()
}

fn is_plain(run: &str) -> bool {
    run.len() >= 5 && ordinary::is_word(run)
        || run.len() >= 3
            && run.bytes().all(|byte| byte.is_ascii_alphabetic())
            && surprises(run) * 4 < run.len() - 1
}

/// Which of capitals, small letters and digits a text has.
fn classes(text: &str) -> [bool; 3] {
    [char::is_uppercase, char::is_lowercase, char::is_numeric].map(|class| text.contains(class))
}

/// Whether a run has a capital after its start, and something else too.
fn is_mixed(run: &str) -> bool {
    let [has_capital, ..] = classes(&run[1..]);
    has_capital && run.contains(|c: char| !c.is_uppercase())
}

fn is_hexadecimal(run: &str) -> bool {
    run.bytes().all(|byte| byte.is_ascii_hexdigit()) && classes(run)[..2] != [true; 2]
}

/// The fewer kinds of character a run has, the longer it must be to tell.
fn is_jumble(run: &str) -> bool {
    let kinds = classes(run).into_iter().filter(|has| *has).count();
    if is_hexadecimal(run) {
        return kinds == 2 && run.len() >= 16;
    }
    let (shortest, percent) = match classes(run) {
        [true, true, true] => (10, 40),
        // A name in camel case may have an acronym or two.
        [true, true, false] => (12, 55),
        _ if kinds == 2 => (12, 40),
        _ => (16, 40),
    };
    // The longer a name is, the fewer of its pairs are odd.
    let percent = if run.len() >= 16 && kinds > 1 {
        percent - 10
    } else {
        percent
    };
    run.len() >= shortest && surprises(run) * 100 >= (run.len() - 1) * percent && !is_timestamp(run)
}

/// `20260101T120000Z`, or a duration such as `8760h30m15s`.
fn is_timestamp(run: &str) -> bool {
    run.bytes()
        .all(|byte| byte.is_ascii_digit() || b"TZhms".contains(&byte))
}

/// A password such as `aB3$xY7!kP2#mQ9z`, whose runs are too short to tell one by one.
fn is_jumble_with_signs<'a>(runs: impl Iterator<Item = &'a str> + Clone) -> bool {
    const FEWEST_SURPRISES: usize = 6;
    let runs = runs.filter(|run| run.len() >= 2 && !is_hexadecimal(run) && !is_timestamp(run));
    let surprises: usize = runs.clone().map(surprises).sum();
    let pairs: usize = runs.clone().map(|run| run.len() - 1).sum();
    let has_both_cases = |run: &&str| is_mixed(run) && run.contains(char::is_lowercase);
    surprises >= FEWEST_SURPRISES
        && surprises * 5 >= pairs * 3
        && runs.clone().count() > 1
        && runs
            .clone()
            .any(|run| run.len() >= 3 && has_both_cases(&run))
}

fn ends_an_address(character: char) -> bool {
    character.is_whitespace() || "\"'`<>".contains(character)
}

/// A UUID is an object's UID, unless it is what lets anyone call an address.
fn opens_an_address(before: &str, run: &str, after: &str) -> bool {
    let groups = after.split(|c: char| !c.is_ascii_hexdigit()).take(5);
    let address = before.rsplit(ends_an_address).next().unwrap_or_default();
    run.len() == 8
        && is_hexadecimal(run)
        && groups.map(str::len).eq([0, 4, 4, 4, 12])
        && address.contains("://")
        && ["hook", "ping", "?"].iter().any(|it| address.contains(it))
}

fn is_public(before: &str, run: &str, after: &str) -> bool {
    const OF_A_COMMIT: usize = 40;
    /// As in `subnet-0a1b2c3d4e5f67890`.
    const OF_AN_AWS_RESOURCE: usize = 17;
    let is_id = is_hexadecimal(run)
        && (run.len() == OF_A_COMMIT
            || run.len() == OF_AN_AWS_RESOURCE && before.ends_with('-')
            || ["sha256:", "sha256-", "sha512:"]
                .iter()
                .any(|algorithm| before.ends_with(algorithm)));
    let key = before.trim_end_matches(['"', '\'', '\\', ':', '=', ' ']);
    let is_uid = key.len() < before.len() && names::last_word_is(behind(key, 20), "uid");

    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let lead = before.trim_end_matches(is_in_name);
    let rest = after.trim_start_matches(is_in_name);
    let name = [
        &before[lead.len()..],
        run,
        &after[..after.len() - rest.len()],
    ]
    .concat();
    let is_host = name.matches('.').count() > 1 && ordinary::is_address(&name, false);
    let is_tag = (lead.strip_suffix(':')).is_some_and(|lead| is_tag(lead, &name, run))
        && (!rest.starts_with('@') || rest.starts_with("@sha256:"));
    is_id || is_uid || is_host || is_tag
}

/// Whether a `tag` with this random `run` follows an image, and is not the password of a
/// `domain/user`. Either it is called an image, or it has a registry and a tag as builds make them.
fn is_tag(lead: &str, tag: &str, run: &str) -> bool {
    let mut words = lead.rsplit(|c| ends_an_address(c) || c == '=');
    let repository = words.next().unwrap_or_default();
    let key = words.find(|word| !word.is_empty()).unwrap_or_default();
    let has_registry = (repository.split('/').next()).is_some_and(|it| it.contains(['.', ':']));
    let is_of_a_build = !tag.contains(char::is_uppercase) && (is_hexadecimal(run) || tag != run);
    ordinary::is_repository(repository)
        && (names::last_word_is(key, "image") || has_registry && is_of_a_build)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_random_word_and_no_more() {
        for text in [
            "billing/«Xc8rTe3Jn5Kv»@//oracle:1521/shop",
            "https://notify.example.com/api/send?code=«Bq6wUa9Dg2Sh7Fz4Rt1Ym8Pk»&page=2",
            "login=db:«Ea5jRm9Cx3Wt» 3128",
            "encrypt = \"«pT4v+Q8nXw2/LrZk6yHc9BsA»==\"",
            "--proxy-user=corp/svc-backup:«JlONl3Oh5iuSLIOCtkeSUHTw»",
            "corp.example.com/svc-backup:«JlONl3Oh5iuSLIOCtkeSUHTw»",
            "corp.example.com/svc-backup:«k3xw9d8fjq7r5t1m2zb6»",
            "corp/svc-backup:«9b1f04c27de85a36c0d4e7f2a18b5c93»",
            "targetgroup/web/«73e2d6bc24d8a067»/v2",
            "https://example.com/web/«Xc8rTe3Jn5Kv/q7»/web",
            "arn:aws:iam::123456789012:role/web,«Xc8rTe3Jn5Kv»",
            "use «aB3$xY7!kP2#mQ9z» now",
            "https://chat.example.com/hooks/«k3xw9d8fjq7r5t1m2zb6»",
            "https://example.com/webhook/«5f0c2a9e-71bd-4c3e-9a55-0d6e8b1f2c47»/test",
            "site «9b1f04c27de85a36c0d4e7f2a18b5c93»",
            "-----BEGIN CERTIFICATE-----\nMIIBszCCAVmgAwIBAgIUQx7\n-----END CERTIFICATE-----\n\
             «Xc8rTe3Jn5Kv»",
        ] {
            let (_, rest) = text.split_once('«').unwrap();
            let (word, _) = rest.split_once('»').unwrap();
            let text = text.replace(['«', '»'], "");
            assert_eq!(random_words(Label::default(), &text), [word]);
        }
    }

    #[test]
    fn spares_what_is_public_and_what_people_write() {
        let digest = format!("example.com/web@sha256:{}", "9b1f04c2".repeat(8));
        for text in [
            &digest,
            "--image=ghcr.io/acme/web:main-k3xw9d8fjq7r5t1m",
            "ghcr.io/acme/web:9b1f04c27de85a36 image: acme/web:Xc8rTe3Jn5Kv",
            "--group=arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/web/73e2d6bc24d8a067",
            "3f786850e387550fdab836ed7e6dc881de23001b 3f786850e387",
            "web-7d9f8b6c5d-x2k4q settings-7f9k2m5tb4 subnet-0a1b2c3d4e5f67890",
            "202a201e-017f-4f00-ad50-a998aaf59072 {\"uid\": \"P1809F7CD0C75ACF3\"}",
            "shop.c9akciq32xyz.eu-west-1.rds.amazonaws.com:5432",
            "kubeRBACProxy OVHCloudSDConfig IPv6DualStack x509CertificateAuthority",
            "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 ECDHE-RSA-AES128-GCM-SHA256",
            "-XX:+UseG1GC -Xms512m -XX:MaxRAMPercentage=75.0 cpu=100m,memory=2Gi",
            "^[a-zA-Z0-9]([a-zA-Z0-9-]*[a-zA-Z0-9])?$ %Y-%m-%dT%H:%M:%SZ yyyy-MM-dd'T'HH:mm:ss",
            "20260101T120000Z 8760h30m15s 1234567890123456",
            "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl",
        ] {
            assert_eq!(random_words(Label::default(), text), [""; 0], "{text}");
        }
        assert!(random_words(Label::named("IMAGE_TAG"), "Xc8rTe3Jn5Kv").is_empty());
    }

    #[test]
    fn nearly_every_generated_secret_is_found() {
        const SMALL: &str = "abcdefghijklmnopqrstuvwxyz0123456789";
        let mixed = format!("{SMALL}ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        let rng = &mut fastrand::Rng::with_seed(1);
        for (alphabet, length, most_missed) in [
            (&*mixed, 12, 20),
            (&mixed, 16, 3),
            (&mixed, 24, 0),
            (&format!("{mixed}+/"), 44, 0),
            (&format!("{mixed}!#$%&*-_"), 20, 30),
            (SMALL, 20, 10),
            ("0123456789abcdef", 32, 0),
        ] {
            let mut secret = || -> String {
                let characters = (0..length).filter_map(|_| rng.choice(alphabet.as_bytes()));
                characters.map(|byte| char::from(*byte)).collect()
            };
            let missed = (0..1000).filter(|_| !looks_random(&secret())).count();
            println!("{length} of {}: {missed} in 1000", alphabet.len());
            assert!(missed <= most_missed, "{missed} of {length} in {alphabet}");
        }
    }
}
