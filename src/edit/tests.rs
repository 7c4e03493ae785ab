use std::fs;

use serde_json::json;

use super::*;

fn read(text: &str) -> Vec<Value> {
    Vec::from_iter(documents(text).unwrap().into_iter().map(|it| it.value))
}

fn edited(text: &str, wanted: &str) -> String {
    rewrite::document(text, 0, &read(wanted)[0]).unwrap()
}

#[test]
fn a_changed_scalar_keeps_its_quotes_and_its_comment() {
    assert_eq!(
        edited(
            "a:   \"x\" # é\nb: 'x'\nc: x\nd:\ne: &e 1",
            "{a: p, b: q's, c: r:1, d: 2, e: 3}"
        ),
        "a:   \"p\" # é\nb: 'q''s'\nc: r:1\nd: 2\ne: &e 3"
    );
}

#[test]
fn text_that_some_reader_takes_for_another_type_is_quoted() {
    for text in [
        "yes",
        "1.10",
        "0644",
        "null",
        "",
        "2026-01-01",
        "1:30",
        "a: b",
        "{{ x }}",
        "*a",
    ] {
        assert_eq!(
            edited("a: x\n", &json!({"a": text}).to_string()),
            format!("a: \"{text}\"\n")
        );
    }
}

#[test]
fn new_members_follow_the_habits_of_the_file() {
    assert_eq!(
        edited(
            "a:\r\n    b: {} # none\r\n    c:\r\n    - 1 # one\r\nd: [x]\r\n",
            "{a: {b: {e: [{value: v, name: k}]}, c: [0, 1, 2]}, d: [x, z]}"
        ),
        "a:\r\n    b: # none\r\n        e:\r\n        - name: k\r\n          value: v\r\n    c:\r\n    \
         - 0\r\n    - 1 # one\r\n    - 2\r\nd: [x, z]\r\n"
    );
}

#[test]
fn a_removal_takes_only_its_own_lines() {
    assert_eq!(
        edited(
            "l:\n  - a: 1\n    b: 2\n  - gone # too\n  # stays\n  - c\nm: # why\n  k: v\nf: {a: 1, b: 2, c: 3}\n",
            "{l: [{b: 2}, c], m: {}, f: {b: 2}}"
        ),
        "l:\n  - b: 2\n  # stays\n  - c\nm: {} # why\nf: {b: 2}\n"
    );
}

#[test]
fn lines_of_text_keep_their_indentation_and_swallow_no_comment() {
    assert_eq!(
        edited(
            "a: | # conf\n     one\n     two\n\nb: x\n    # deep\n",
            r#"{a: "one\n2\n", b: "p\nq"}"#
        ),
        "a: | # conf\n     one\n     2\n\nb: \"p\\nq\"\n    # deep\n"
    );
}

#[test]
fn an_edit_moves_nothing_that_shares_an_anchor() {
    let text = "a: &x {k: 1}\nb: *x\nc:\n  <<: *x\n";
    assert_eq!(
        edited(text, "{a: {k: 1}, b: {k: 1}, c: {k: 2}}"),
        "a: &x {k: 1}\nb: *x\nc:\n  <<: *x\n  k: 2\n"
    );
    assert_eq!(
        edited(text, "{a: {k: 2}, b: {k: 1}, c: {k: 1}}"),
        "a: &x {k: 2}\nb:\n  <<: *x\n  k: 1\nc:\n  <<: *x\n  k: 1\n"
    );
    let without = &read("{a: {k: 1}, b: {k: 1}, c: {j: 1}}")[0];
    assert!(
        rewrite::document(text, 0, without)
            .unwrap_err()
            .to_string()
            .contains("`<<`")
    );
}

#[test]
fn a_comment_stays_with_the_member_that_it_follows() {
    assert_eq!(
        edited(
            "a:\n- k: 1\n  # j: 2\nb: [\n  1, # one\n]\nc: [\n  # none\n]\n",
            "{a: [{k: 1}, 2], b: [1, 2], c: [3]}"
        ),
        "a:\n- k: 1\n  # j: 2\n- 2\nb: [\n  1, # one\n  2,\n]\nc: [3\n  # none\n]\n"
    );
}

#[test]
fn an_alias_that_gains_a_difference_becomes_a_merge() {
    assert_eq!(
        edited(
            "a: &x {k: 1}\nb: *x # in step\nc:\n- *x\nd: [*x]\n",
            "{a: {k: 1}, b: {k: 1, j: 2}, c: [{k: 2}], d: [{k: 2}]}"
        ),
        "a: &x {k: 1}\nb:\n  <<: *x # in step\n  j: 2\nc:\n- <<: *x\n  k: 2\nd: [{<<: *x, k: 2 }]\n"
    );
}

#[test]
fn an_item_never_takes_over_the_comments_of_another() {
    assert_eq!(
        edited(
            "l:\n- name: a # gone\n# about b\n- name: b\n  v: x # kept\nm:\n# about 1\n- 1\n",
            "{l: [{name: b, v: z}, {name: c}], m: [0, 1]}"
        ),
        "l:\n# about b\n- name: b\n  v: z # kept\n- name: c\nm:\n- 0\n# about 1\n- 1\n"
    );
}

#[test]
fn json_stays_json() {
    assert_eq!(
        edited(
            "{\n\t\"a\": 1,\n\t\"b\": {}\n}\n",
            "{a: x, b: {c: [d]}, e: f}"
        ),
        "{\n\t\"a\": \"x\",\n\t\"b\": {\"c\": [\"d\"]},\n\t\"e\": \"f\"\n}\n"
    );
}

#[test]
fn any_value_can_become_any_other() {
    const TEXTS: [&str; 14] = [
        "a",
        "b c",
        "",
        "no",
        "1.0",
        "x\ny\n",
        "x\n y",
        " x\n",
        "é: #",
        "\u{85}\u{1b}",
        "- a",
        "'\"",
        "---\n...\n",
        "--flag=1",
    ];
    fn random(dice: &mut fastrand::Rng, depth: usize) -> Value {
        let count = dice.usize(..4);
        match dice.usize(..if depth == 0 { 3 } else { 7 }) {
            0 => [
                Value::Null,
                Value::Int(1),
                Value::Bool(true),
                Value::Float(0.5),
            ][count]
                .clone(),
            1 | 2 => TEXTS[dice.usize(..TEXTS.len())].into(),
            3 | 4 => Value::List((0..count).map(|_| random(dice, depth - 1)).collect()),
            _ => {
                let entry = |_| (TEXTS[dice.usize(..6)].into(), random(dice, depth - 1));
                Value::Map((0..count).map(entry).collect())
            }
        }
    }
    let mut dice = fastrand::Rng::with_seed(7);
    for start in ["k:\n- a\n", "k: {a: [1]}", "{\"k\": 1}", "k:\r\n    a:\r\n"] {
        for _ in 0..30 {
            let mut text = format!("first: 1\n---\n# head\n{start}\n# tail\n---\nlast: 1\n");
            for _ in 0..6 {
                let mut wanted = read(&text);
                wanted[1].set_at(&["k"], random(&mut dice, 3));
                text = rewrite::document(&text, 1, &wanted[1])
                    .unwrap_or_else(|error| panic!("{error}: {text:?} to {:?}", wanted[1]));
                assert_eq!(read(&text), wanted);
                assert!(text.contains("# head") && text.contains("# tail"), "{text}");
            }
        }
    }
}

fn set(draft: &mut Draft, file: &Path) -> Result<()> {
    draft.update(file, 0, |value| {
        value.set_at(&["a"], Value::Int(2));
        Ok(())
    })
}

#[test]
fn a_file_keeps_its_encoding_and_a_new_one_is_created() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = ["old.yaml", "new.yaml"].map(|name| folder.path().join(name));
    let utf_16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    fs::write(&old, utf_16("\u{feff}a: 1 # é\r\n")).unwrap();
    let mut draft = Draft::inside(folder.path()).unwrap();
    set(&mut draft, &old).unwrap();
    set(&mut draft, &new).unwrap();
    draft.write().unwrap();
    assert_eq!(fs::read(old).unwrap(), utf_16("\u{feff}a: 2 # é\r\n"));
    assert_eq!(fs::read_to_string(new).unwrap(), "a: 2\n");
}

#[test]
fn no_file_is_written_if_one_has_changed_meanwhile() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["a.yaml", "b.yaml"].map(|name| folder.path().join(name));
    let mut draft = Draft::inside(folder.path()).unwrap();
    set(&mut draft, &first).unwrap();
    set(&mut draft, &second).unwrap();
    fs::write(&second, "theirs: 1\n").unwrap();
    assert!(format!("{:#}", draft.write().unwrap_err()).contains("changed since"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_out_of_the_checkout() {
    let [checkout, other] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    fs::write(other.path().join("a.yaml"), "a: 1\n").unwrap();
    std::os::unix::fs::symlink(other.path(), checkout.path().join("link")).unwrap();
    let mut draft = Draft::inside(checkout.path()).unwrap();
    for file in ["link/a.yaml", "link/new.yaml"] {
        let error = set(&mut draft, &checkout.path().join(file)).unwrap_err();
        assert!(error.to_string().contains("outside the checkout"));
    }
}

#[test]
fn a_document_is_edited_by_itself_as_it_would_be_in_the_whole_text() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("all.yaml");
    for text in [
        "# head\n---\na: 1\n---\n# empty\n--- {a: 2}\n---\t# tab\na: |+\n  ---\n\n---\na: 4",
        "a: 1\r\n---\r\na: 2\r\n...\r\n%YAML 1.1\r\n---\r\na: 3\r\n",
        "a: 1\r---\ra: 2\r",
    ] {
        fs::write(&file, text).unwrap();
        let (mut draft, mut whole) = (Draft::inside(folder.path()).unwrap(), text.to_owned());
        let add = |it: &mut Value| {
            it.set_at(&["b"], "two\nlines\n".into());
            Ok(())
        };
        for document in 0..=read(text).len() {
            draft.update(&file, document, add).unwrap();
            whole = updated(&whole, document, add).unwrap();
            assert_eq!(*draft.text(&file).unwrap(), whole);
        }
    }
}
