//! Passwords that a command takes by their position or on its input, with no name before them.

use std::collections::HashMap;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::extent::{self, BLANKS};
use super::offset_of;
use super::shell::{self, MOST_WORDS, unquoted};
use crate::secrets::Naming;
use crate::secrets::ordinary::{is_literal, is_word};

/// Where among its arguments a command takes a password.
#[derive(Clone, Copy)]
enum Place {
    /// After one of these flags.
    Flag(&'static str),
    /// The same, for a program that may also write its long flags with one dash, as in `-path`.
    FlagAmongLongOnes(&'static str),
    /// In a pair such as `user:password`, with this separator, after one of these flags.
    Pair(char, &'static str),
    /// The argument that has this many before it, not counting flags.
    Operand(usize),
    /// Any argument but the first, once `-b` has said that the password is among them.
    Batch,
    /// `>password`, `<password`, or `#` or `!` and a hash, among the rules for a user of Redis.
    AccessRule,
}

/// A command is known by a few words in a row, which need not be its first: `login` stands for that
/// of docker, az and any other program.
const COMMANDS: &[(&str, Place)] = &[
    (
        "mysql|mysqladmin|mysqldump|mysqlcheck|mariadb|mariadb-admin|mariadb-dump|mongo|mongosh|\
         mongodump|mongorestore|mongoimport|mongoexport|cqlsh|cypher-shell|rabbitmqadmin|sshpass|\
         useradd|usermod",
        Place::Flag("-p"),
    ),
    ("login", Place::FlagAmongLongOnes("-p")),
    ("sqlcmd|mosquitto_pub|mosquitto_sub", Place::Flag("-P")),
    ("redis-cli|valkey-cli|keydb-cli", Place::Flag("-a")),
    (
        "ldapsearch|ldapadd|ldapmodify|ldapdelete|ldapwhoami",
        Place::Flag("-w"),
    ),
    (
        "curl|etcdctl",
        Place::Pair(':', "-u -U --user --proxy-user"),
    ),
    ("smbclient", Place::Pair('%', "-U --user")),
    ("create secret", Place::Pair('=', "--from-literal")),
    ("sqlplus|operator unseal", Place::Operand(0)),
    (
        "add_user|change_password|authenticate_user",
        Place::Operand(1),
    ),
    ("admin user add", Place::Operand(2)),
    ("alias set|config host add", Place::Operand(3)),
    ("htpasswd|mosquitto_passwd", Place::Batch),
    ("user|USER|setuser|SETUSER", Place::AccessRule),
];

/// The programs and flags that read a password from the input.
const READERS: &[&str] = &[
    "chpasswd",
    "passwd",
    "smbpasswd",
    "htpasswd",
    "kinit",
    "--password-stdin",
];

/// The other words of each command, and its place, by its first word.
static BY_FIRST_WORD: LazyLock<HashMap<&str, (Vec<&str>, Place)>> = LazyLock::new(|| {
    let commands = COMMANDS.iter().flat_map(|&(commands, place)| {
        commands.split('|').filter_map(move |command| {
            let mut words = command.split(' ');
            Some((words.next()?, (words.collect(), place)))
        })
    });
    commands.collect()
});

/// The passwords of the commands in a script.
pub(super) fn find(text: &str) -> Vec<&str> {
    const LONGEST_INNER_COMMAND: usize = 500;
    static STARTS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let starts = BY_FIRST_WORD.keys().chain(&["echo", "printf", "<<"]);
        let matcher = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .build(starts);
        matcher.expect("the words are few and short")
    });
    let (mut found, mut followed_to) = (Vec::new(), HashMap::new());
    for start in STARTS.find_iter(text) {
        let (before, rest) = text.split_at(start.start());
        let is_a_word = text[start.end()..].starts_with(BLANKS)
            && (!before.ends_with(char::is_alphanumeric) || before.ends_with("\\n"));
        match &text[start.range()] {
            "<<" => found.extend(redirected(before, rest)),
            _ if !is_a_word => {}
            "echo" | "printf" => found.extend(echoed(rest)),
            program => {
                // To follow each mention of a program to the end would take quadratic time.
                let end = followed_to.entry(program).or_default();
                let is_new = start.start() >= *end;
                let (words, next) = if is_new {
                    shell::command(rest, usize::MAX)
                } else {
                    shell::command(extent::ahead(rest, LONGEST_INNER_COMMAND), MOST_WORDS)
                };
                let mut passwords = passwords_among(&words);
                if is_new {
                    *end = offset_of(next, text);
                    if matches!(BY_FIRST_WORD[program].1, Place::Flag(_) | Place::Pair(..)) {
                        let words = shell::words_at_blanks(&text[start.start()..*end]);
                        passwords.extend(passwords_among(&words));
                    }
                }
                found.extend(passwords.iter().filter_map(|it| with_glued_end(it, text)));
                found.extend(passwords);
            }
        }
    }
    found
}

fn passwords_among<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let found = (1..words.len()).filter_map(|at| password(&words[..at], words[at]));
    found.collect()
}

/// In a script `a|b` is a pipe, but in a configuration file it is one password, so both count.
fn with_glued_end<'a>(password: &'a str, text: &'a str) -> Option<&'a str> {
    const LONGEST_END: usize = 200;
    let start = offset_of(password, text);
    let rest = extent::ahead(&text[start + password.len()..], LONGEST_END);
    let end = rest.split(char::is_whitespace).next()?;
    let is_glued = end.len() > 1 && end.starts_with(['|', ';', '&']) && end != "&&";
    is_glued.then(|| &text[start..][..password.len() + end.len()])
}

/// Whether the last of a container's words is a password, to a command among the others.
pub(crate) fn ends_in_a_password(words: &[&str]) -> bool {
    words.split_last().is_some_and(|(last, earlier)| {
        (0..earlier.len()).any(|start| password(&earlier[start..], last).is_some())
    })
}

/// The password in `word`, which is the next argument of `command`, if it has one.
fn password<'a>(command: &[&str], word: &'a str) -> Option<&'a str> {
    let (program, rest) = command.split_first()?;
    let (others, place) = BY_FIRST_WORD.get(file_name(program).trim_start_matches('-'))?;
    let earlier = rest.strip_prefix(&others[..])?;
    let operands = || earlier.iter().filter(|it| !it.starts_with('-')).count();
    let operand = (!word.starts_with('-')).then(|| unquoted(word));
    let password = match *place {
        Place::Flag(flags) => value_of(flags, earlier.last(), word),
        Place::FlagAmongLongOnes(flags) => {
            let name = word.split('=').next()?;
            let is_long = name.starts_with('-') && name.split('-').skip(1).all(is_word);
            value_of(flags, earlier.last(), word).filter(|_| !is_long)
        }
        Place::Pair(separator, flags) => {
            // In `curl -su`, the flag is the last of several.
            let is_joined = |flag: &&str| is_short_flags(flag) && flag.ends_with('u');
            let pair = operand.filter(|_| earlier.last().is_some_and(is_joined));
            let pair = pair.or_else(|| value_of(flags, earlier.last(), word))?;
            Some(unquoted(pair.split_once(separator)?.1))
        }
        // The other places are found by reading all earlier words.
        _ if earlier.len() > MOST_WORDS => None,
        Place::Operand(count) => operand.filter(|_| operands() == count),
        Place::Batch => {
            let is_batch = |flag: &&str| is_short_flags(flag) && flag.contains('b');
            operand.filter(|_| operands() > 0 && earlier.iter().any(is_batch))
        }
        Place::AccessRule => {
            // In `<user id="a"></user>`, an attribute stands where the user's name would.
            let (_, rules) = earlier
                .split_first()
                .filter(|(name, _)| !name.contains('='))?;
            access_password(rules, unquoted(word))
        }
    };
    password.filter(|it| is_literal(it))
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn is_short_flags(word: &str) -> bool {
    let letters = word.strip_prefix('-');
    letters.is_some_and(|letters| letters.bytes().all(|byte| byte.is_ascii_alphabetic()))
}

/// What `word` gives to one of the flags, as in `-p x`, `-px` and `--user=x`.
fn value_of<'a>(flags: &str, previous: Option<&&str>, word: &'a str) -> Option<&'a str> {
    let value = flags.split(' ').find_map(|flag| match flag.len() {
        _ if previous == Some(&flag) => Some(word).filter(|word| !word.starts_with('-')),
        2 => word.strip_prefix(flag),
        _ => word.strip_prefix(flag)?.strip_prefix('='),
    });
    value.map(unquoted)
}

fn access_password<'a>(earlier_rules: &[&str], rule: &'a str) -> Option<&'a str> {
    const SHORTEST_HASH: usize = 64;
    // In a script, a backslash keeps the shell from taking a rule for a redirection.
    let rule = rule.trim_start_matches('\\');
    let is_rule = |rule: &&str| {
        let rule = unquoted(rule).trim_start_matches('\\').to_lowercase();
        rule.starts_with(['>', '<', '#', '!', '~', '&', '%', '+', '-', '('])
            || ["on", "off", "all", "reset", "no", "sanitize"]
                .iter()
                .any(|start| rule.starts_with(start))
    };
    let hash = (rule.strip_prefix(['#', '!'])).filter(|hash| hash.len() >= SHORTEST_HASH);
    // In a usage line, `user add <name>`, the brackets hold a placeholder.
    let removed = rule.strip_prefix('<').filter(|it| !it.contains('>'));
    let password = rule.strip_prefix('>').or(removed).or(hash)?;
    earlier_rules.iter().all(is_rule).then_some(password)
}

/// What the `echo` at the start of the text prints, if that goes where a password is expected.
fn echoed(text: &str) -> Vec<&str> {
    let words = shell::pipeline(text);
    let end = words.iter().position(|it| it.starts_with(['|', '>']));
    let (printed, receivers) = words.split_at(end.unwrap_or(words.len()));
    if !receives_a_password(receivers) {
        return Vec::new();
    }
    let takes_pairs = receivers.iter().any(|it| file_name(it) == "chpasswd");
    let printed = printed.iter().skip(1).filter(|it| !is_short_flags(it));
    let printed = printed.map(|it| unquoted(it));
    printed
        // An entry of /etc/passwd has an `x` where its password once was.
        .filter(|it| !it.contains(":x:"))
        .map(|it| match it.split_once(':') {
            Some((_, password)) if takes_pairs => unquoted(password),
            _ => it,
        })
        .filter(|it| !it.contains("%s") && it.rsplit(':').next().is_some_and(is_literal))
        .collect()
}

/// The same for the here-document or here-string at the start of `rest`.
fn redirected<'a>(before: &str, rest: &'a str) -> Option<&'a str> {
    const LONGEST_LEAD: usize = 200;
    let lead = extent::behind(before, LONGEST_LEAD).rsplit('\n').next()?;
    let words = shell::pipeline(rest);
    let line = Vec::from_iter(lead.split(' ').chain(words.iter().copied()));
    if before.ends_with('<') || !receives_a_password(&line) {
        return None;
    }
    let input = match rest.strip_prefix("<<<") {
        Some(string) => unquoted(shell::command(string, 1).0.first()?),
        None => extent::here_document(rest)?,
    };
    Some(input).filter(|input| is_literal(input))
}

/// Whether the words name a program that reads a password, or write to a file that holds one.
fn receives_a_password(words: &[&str]) -> bool {
    let mut is_writing = false;
    words.iter().any(|word| {
        is_writing |= word.starts_with('>') || *word == "tee";
        let path = unquoted(word.trim_start_matches('>'));
        READERS.contains(&file_name(path)) || is_writing && Naming::of(path) >= Naming::Credential
    })
}
