//! Random output, where no render of the deployed chart can show that it was random before.

use super::{Change, volatile};
use crate::sift::{Answer, Rule, need};
use crate::tools::helm::engine::deployer::Past;
use crate::value::{Side, Value};

pub(super) const RULE: Rule<super::Test> = Rule::unknown(
    "newly-volatile",
    "The chart renders this differently each time, and the deployed chart may not have. If it is \
     a password or a key, this deploy and each later one replaces it.",
    applies,
);

fn applies(change: &Change<'_>) -> Answer {
    let is_in_doubt = match change.renders.past {
        Past::Rendered => false,
        Past::Unrecorded => was_not_drawn_alike(change),
        Past::Superseded => !is_stamp(change),
        Past::Unknown => true,
    };
    need(
        is_in_doubt,
        "Nothing casts doubt on how the deployed chart rendered this.",
    )?;
    volatile::applies(change)
}

/// Whether it is a date, or a label or an annotation such as a checksum. None holds a password.
fn is_stamp(change: &Change<'_>) -> bool {
    let field = change.field;
    let is_date = |side: Option<&Value>| {
        let day = side.and_then(|value| value.as_str()?.get(.."2006-01-02".len()));
        day.is_some_and(|day| day.parse::<jiff::civil::Date>().is_ok())
    };
    field.path.fields().any(|name| name == "metadata")
        || is_date(field.before) && is_date(field.after)
}

/// Whether every render gives letters and digits of one length, and the record has something else.
fn was_not_drawn_alike(change: &Change<'_>) -> bool {
    /// A shorter text may be a name that is picked from a list.
    const SHORTEST: usize = 8;
    let field = change.field;
    let length_if_drawn = |value: Option<&Value>| {
        let text = value?.as_str()?;
        let is_drawn = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte);
        let is_number = text.bytes().all(|byte| byte.is_ascii_digit());
        (text.bytes().all(is_drawn) && !is_number).then_some(text.len())
    };
    let length = length_if_drawn(field.after).filter(|length| *length >= SHORTEST);
    let mut again = change.renders.again.iter().flatten();
    length.is_some()
        && again.all(|body| length_if_drawn(field.path.follow(body, Side::After)) == length)
        && field.before.is_some()
        && length_if_drawn(field.before) != length
}

#[cfg(test)]
mod tests {
    use super::Past;
    use crate::testing::Scene;

    fn deployed_with(password: &str) -> Vec<&'static str> {
        Scene::new("ConfigMap", &format!("a: {password}"), "a: Xk29fLq0Zr")
            .with_rerender("a: b7TmPw41Hs")
            .change()
    }

    #[test]
    fn doubts_a_record_that_chance_cannot_have_given() {
        assert_eq!(deployed_with("maple-2291"), ["newly-volatile"]);
        assert_eq!(deployed_with("changeme"), ["newly-volatile"]);
    }

    #[test]
    fn one_of_the_same_form_is_volatile() {
        assert_eq!(deployed_with("Qe83nVc5Ja"), ["volatile"]);
    }

    #[test]
    fn doubts_all_but_stamps_once_the_template_may_have_changed() {
        let judged = |form: &str, texts: [&str; 3]| {
            let [recorded, desired, again] = texts.map(|text| form.replace('_', text));
            Scene::new("ConfigMap", &recorded, &desired)
                .with_renders(|renders| {
                    renders.again = vec![Some(crate::testing::yaml(&again))];
                    renders.past = Past::Superseded;
                })
                .change()
        };
        let draws = ["Qe83nVc5Ja", "Xk29fLq0Zr", "b7TmPw41Hs"];
        assert_eq!(judged("a: _", draws), ["newly-volatile"]);
        assert_eq!(
            judged("metadata: {annotations: {a: _}}", draws),
            ["volatile"]
        );
        let days = ["2024-03-09", "2026-12-30", "1999-07-21"];
        assert_eq!(judged("a: '_'", days), ["volatile"]);
    }
}
