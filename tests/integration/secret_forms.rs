//! Credentials under generated names, separators and nestings, and in the places where people
//! commonly put them. No credential may be printed, and every harmless edit beside one must be.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::workspace::Workspace;

const SEEDS: [u64; 3] = [1, 2, 3];
const FORMS_PER_SEED: usize = 150;

/// `NAME` and `SECRET` are filled in. These take any character in the secret.
const LINES: &[&str] = &[
    "NAME=SECRET",
    "NAME = SECRET",
    "NAME: SECRET",
    "NAME\tSECRET",
    "    NAME SECRET",
    "NAME := 'SECRET'",
    "'NAME' => 'SECRET',",
    "define('NAME', 'SECRET');",
    "settings['NAME'] = 'SECRET'",
    "export NAME=\"SECRET\"",
    "{\"NAME\": \"SECRET\", \"port\": 1}",
    "<NAME>SECRET</NAME>",
    "<entry key=\"NAME\" value=\"SECRET\"/>",
    "<property><name>NAME</name><value>SECRET</value></property>",
    "NAME:\n  SECRET",
    "NAME: |\n  SECRET",
    "NAME:\n  value: SECRET",
    "env:\n- name: NAME\n  value: SECRET",
    "env:\n- value: SECRET\n  name: NAME",
    "run --NAME SECRET --port 1",
];

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn name(rng: &mut Rng) -> String {
    let start = pick(rng, &["", "db", "smtp admin", "openai"]);
    let telling = pick(
        rng,
        &[
            "password",
            "passwords",
            "passwd",
            "secret",
            "client secrets",
            "token",
            "access tokens",
            "api key",
            "api keys",
            "fernet key",
            "private key",
            "credentials",
        ],
    );
    let end = pick(rng, &["", "", "prod", "v2", "b64", "ro"]);
    let phrase = format!("{start} {telling} {end}");
    let words: Vec<&str> = phrase.split_whitespace().collect();
    let capitalised = |word: &&str| word[..1].to_uppercase() + &word[1..];
    match rng.usize(..5) {
        0 => words.join("_").to_uppercase(),
        1 => words.join("_"),
        2 => words.join("-"),
        3 => words.join("."),
        _ => words[0].to_owned() + &words[1..].iter().map(capitalised).collect::<String>(),
    }
}

/// Two halves, each a leak alone, with a character between them that some syntax ends a value at.
/// Each is too short to look random, so only its name gives it away.
fn secret(rng: &mut Rng, halves: &mut Vec<String>) -> String {
    let [first, second] = [(); 2].map(|()| {
        let letters: String = (0..8).map(|_| rng.lowercase()).collect();
        format!("{letters}{}", rng.u8(10..99))
    });
    let joint = pick(rng, &["", ";", "&", " ", "=", "@", "/", ",", "#", "é"]);
    halves.extend([first.clone(), second.clone()]);
    format!("{first}{joint}{second}")
}

/// The fields of an object that holds a secret and a harmless value. The seed decides the form.
fn form(seed: u64, secret: &str, harmless: &str) -> Value {
    let rng = &mut Rng::with_seed(seed);
    let name = name(rng);
    let line = pick(rng, LINES)
        .replace("SECRET", secret)
        .replace("NAME", &name);
    let mut fields = match rng.usize(..14) {
        0 => json!({name: secret}),
        1 => json!({name: {"value": secret}}),
        2 => json!({name: [secret]}),
        3 => json!({"vars": [{pick(rng, &["name", "key"]): name, "value": secret}]}),
        4 => json!({"args": [format!("--{name}"), secret]}),
        5 => json!({"embedded": {"kind": "Secret", "stringData": {"colour": secret}}}),
        6 => json!({name: secret, "probe": format!("ping -p{secret} now")}),
        7 => json!({"file": json!({"a": {name: secret}, "shade": harmless}).to_string()}),
        _ => json!({"file": format!("{line}\nshade: {harmless}\n")}),
    };
    if fields.get("file").is_none() {
        fields["shade"] = harmless.into();
    }
    for _ in 0..rng.usize(..3) {
        fields = pick(
            rng,
            &[
                |inner| json!({"config": inner}),
                |inner| json!({"items": [inner]}),
            ] as &[fn(Value) -> Value],
        )(fields);
    }
    fields
}

#[test]
fn a_credential_in_any_form_is_hidden_and_the_edit_beside_it_is_shown() {
    for seed in SEEDS {
        let (rng, mut halves) = (&mut Rng::with_seed(seed), Vec::new());
        let forms: Vec<u64> = (0..FORMS_PER_SEED).map(|_| rng.u64(..)).collect();
        let workspace = Workspace::new();
        // The third file has other objects, so that whole new ones are shown too.
        for (file, prefix) in [("old", "w"), ("new", "w"), ("more", "x")] {
            let object = |(index, form_seed): (usize, &u64)| {
                let harmless = format!("{file}-{index}-shade");
                json!({
                    "apiVersion": "example.com/v1", "kind": "Widget",
                    "metadata": {"name": format!("{prefix}{index}"), "namespace": "shop"},
                    "spec": form(*form_seed, &secret(rng, &mut halves), &harmless),
                })
            };
            let items: Vec<Value> = forms.iter().enumerate().map(object).collect();
            let list = json!({"apiVersion": "v1", "kind": "List", "items": items});
            workspace.write(&format!("{file}.json"), list);
        }

        let arguments = "-f new.json -f more.json --base-manifests old.json --live old.json";
        let report = workspace.check(arguments).report().outcome.stdout;

        let line_with = |text: &str| report.lines().find(|line| line.contains(text));
        let printed = halves.iter().filter(|half| report.contains(*half));
        let leaks: Vec<&str> = printed.filter_map(|half| line_with(half)).collect();
        assert!(leaks.is_empty(), "seed {seed} leaks {leaks:#?}");
        let is_missing = |index: &usize| {
            (["old", "new", "more"].iter())
                .any(|file| !report.contains(&format!("{file}-{index}-shade")))
        };
        let missing = (0..FORMS_PER_SEED).filter(is_missing);
        let missing: Vec<String> = missing
            .map(|index| form(forms[index], "SECRET", "SHADE").to_string())
            .collect();
        assert!(
            missing.is_empty(),
            "seed {seed} hides the edit in {missing:#?}"
        );
    }
}

/// A pod or a ConfigMap that holds one line of `secret_forms.txt`.
fn holder(index: usize, form: &str) -> Value {
    let (place, text) = form.split_once(' ').unwrap();
    let metadata = json!({"name": format!("form-{index}"), "namespace": "shop"});
    let mut container = json!({"name": "main", "image": "example.com/web:1"});
    match (place, text.split_once('=')) {
        ("args", _) => container["args"] = text.split(' ').collect(),
        ("env", Some((name, value))) => container["env"] = json!([{"name": name, "value": value}]),
        _ => {
            let data = json!({"file": text.replace("\\n", "\n")});
            return json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data});
        }
    }
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"containers": [container]}})
}

#[test]
fn a_random_secret_is_hidden_in_every_ordinary_form() {
    let forms = include_str!("secret_forms.txt").lines();
    let forms = Vec::from_iter(forms.filter(|line| !line.starts_with('#')));
    for seed in SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let secret = |_| String::from_iter((0..20).map(|_| rng.alphanumeric()));
        let secrets = Vec::from_iter(forms.iter().map(secret));
        let items = (forms.iter().zip(&secrets).enumerate())
            .map(|(index, (form, secret))| holder(index, &form.replace("SECRET", secret)));
        let workspace = Workspace::new();
        let list = json!({"apiVersion": "v1", "kind": "List", "items": Vec::from_iter(items)});
        workspace.write("new.json", list);
        workspace.write("old.json", holder(forms.len(), "text none"));

        let arguments = "-f new.json -f old.json --base-manifests old.json --live old.json";
        let report = workspace.check(arguments).report();

        assert_eq!(report.findings.len(), forms.len(), "{report}");
        let is_printed = |(_, secret): &(_, &String)| report.outcome.stdout.contains(*secret);
        let leaks = Vec::from_iter(forms.iter().zip(&secrets).filter(is_printed));
        assert!(leaks.is_empty(), "seed {seed} leaks {leaks:#?}");
    }
}
