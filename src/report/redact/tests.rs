use serde_json::json;

use super::*;
use crate::testing::yaml;

impl Redactor {
    fn text(&self, text: &str) -> String {
        self.masked(Label::default(), text, Reach::Values).show()
    }
}

fn redactor() -> Redactor {
    let secrets = Secrets::default();
    let data = "{password: 'p@ss w/rd-41', user: root, host: db.example.com, colour: quartz-90, \
                url: 'pg://app:inner-55x@db'}";
    secrets.add_all("", &yaml(data));
    Redactor::new(&secrets, Showing::All)
}

fn scrubbed(value: &str) -> Json {
    let (redactor, concealment) = (redactor(), Concealment::default());
    Scrub::new(&redactor, &concealment, false, &FieldPath::default())
        .value(Label::default(), &yaml(value))
}

fn aligned(old: &str, new: &str) -> [String; 2] {
    let redactor = redactor();
    let masked = |text| redactor.masked(Label::default(), text, Reach::Values);
    let (old, new) = Masked::align(masked(old), masked(new));
    [old.show(), new.show_after(&old)]
}

#[test]
fn masks_a_known_secret_in_any_spelling() {
    for (text, shown) in [
        ("is p@ss w/rd-41!", "is [secret]!"),
        ("x?p=p%40ss+w%2Frd-41 y", "[secret] y"),
        ("as dTpwQHNzIHcvcmQtNDE= y", "as [secret]= y"),
        ("try inner-55x", "try [secret]"),
    ] {
        assert_eq!(redactor().text(text), shown);
    }
}

#[test]
fn a_word_in_a_secret_is_hidden_only_under_its_own_name() {
    assert_eq!(
        scrubbed("{user: root, runAs: root, ini: 'root = db.example.com', shade: quartz-90}"),
        json!({"user": MASK, "runAs": "root", "ini": "root = db.example.com", "shade": MASK})
    );
}

#[test]
fn names_lose_only_credentials() {
    assert_eq!(redactor().name("quartz-90-inner-55x"), "quartz-90-[secret]");
}

#[test]
fn masks_what_looks_like_a_credential() {
    assert_eq!(
        scrubbed(
            "{env: [{name: API_TOKEN, value: a}, {name: MODE, value: b}], args: [--password, c, \
             --token=d], conf: 'x://u:e@h', file: cGFzc3dvcmQ9eDk=}"
        ),
        json!({
            "env": [{"name": "API_TOKEN", "value": MASK}, {"name": "MODE", "value": "b"}],
            "args": ["--password", MASK, "--token=[secret]"],
            "conf": "x://u:[secret]@h",
            "file": MASK,
        })
    );
}

#[test]
fn structure_inside_a_text_is_read_as_structure() {
    for (text, shown) in [
        (
            "- value: plum-9\n  name: DB_PASSWORD\n",
            "- value: [secret]\n  name: DB_PASSWORD\n",
        ),
        (
            "kind: Secret\ndata:\n  shade: cGx1bS05\n",
            "kind: Secret\ndata:\n  shade: [secret]\n",
        ),
    ] {
        assert_eq!(redactor().text(text), shown);
    }
}

#[test]
fn a_word_of_a_sentence_is_not_hidden_elsewhere() {
    let secrets = Secrets::default();
    secrets.add_named(&yaml(
        "['# If the store is password protected', 'login a password walrus']",
    ));
    assert_eq!(
        Redactor::new(&secrets, Showing::All).text("protected-mode walrus"),
        "protected-mode [secret]"
    );
}

#[test]
fn json_stays_json() {
    let shown = redactor().text(r#"{"pin": 1234, "tokens": ["a", "b"], "password": "c", "n": 1}"#);
    assert_eq!(
        serde_json::from_str::<Json>(&shown).unwrap(),
        json!({"pin": MASK, "tokens": MASK, "password": MASK, "n": 1})
    );
}

#[test]
fn only_what_takes_a_secrets_place_is_hidden_with_it() {
    assert_eq!(
        aligned(
            "a = 1\nshade = quartz-90 # b\nc = 1",
            "a = 2\nnew = 1\nshade = plum # b\nc = 1"
        ),
        [
            "a = 1\nshade = [secret] # b\nc = 1",
            "a = 2\nnew = 1\nshade = [new secret] # b\nc = 1"
        ]
    );
    assert_eq!(
        aligned("run plum now", "run quartz-90 now"),
        ["run [secret] now", "run [new secret] now"]
    );
}

#[test]
fn one_known_secret_for_another_hides_nothing_else() {
    assert_eq!(
        aligned("a=quartz-90 b=1", "a=inner-55x b=2")[1],
        "a=[new secret] b=2"
    );
}

#[test]
fn a_line_that_is_rewritten_around_a_secret_is_hidden_whole() {
    assert_eq!(
        aligned("a\nshade = quartz-90\nb", "a\nx plum\ny\nb")[1],
        "a\n[new secret]\n[new secret]\nb"
    );
}
