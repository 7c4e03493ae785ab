//! What an unquoted word means in YAML 1.1, as Go's YAML library reads it.

use anyhow::{Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};

use crate::value::Value;

pub(super) fn resolve(text: &str, is_plain: bool, tag: Option<&str>) -> Result<Value> {
    match tag {
        Some("binary") => match BASE64_STANDARD.decode(text.replace(char::is_whitespace, "")) {
            Ok(bytes) => Ok(String::from_utf8_lossy(&bytes).as_ref().into()),
            Err(_) => bail!("a !!binary value is not base64"),
        },
        Some(tag @ ("int" | "float" | "bool" | "null")) => match (tag, plain(text)?) {
            ("int" | "float", value @ (Value::Int(_) | Value::Float(_)))
            | ("bool", value @ Value::Bool(_))
            | ("null", value @ Value::Null) => Ok(value),
            _ => bail!("the value is no !!{tag}"),
        },
        None if is_plain => plain(text),
        _ => Ok(text.into()),
    }
}

fn plain(text: &str) -> Result<Value> {
    Ok(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
            Value::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            Value::Bool(false)
        }
        _ if !text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | '.')) => {
            text.into()
        }
        _ if is_not_finite(text) => {
            bail!("Kubernetes has no infinity or NaN; quote the value if it is text")
        }
        // Go passes over underscores, except in a number that starts with its point.
        _ if text.starts_with('.') && !separates_only_digits(text) => text.into(),
        _ => {
            let digits = text.replace('_', "");
            integer(&digits)
                .or_else(|| float(&digits))
                .unwrap_or_else(|| text.into())
        }
    })
}

fn separates_only_digits(text: &str) -> bool {
    let is_digit_at = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    text.match_indices('_')
        .all(|(at, _)| is_digit_at(at - 1) && is_digit_at(at + 1))
}

fn is_not_finite(text: &str) -> bool {
    matches!(text, ".nan" | ".NaN" | ".NAN")
        || matches!(
            text.strip_prefix(['+', '-']).unwrap_or(text),
            ".inf" | ".Inf" | ".INF"
        )
}

fn integer(text: &str) -> Option<Value> {
    // Go's library takes a sign after this one prefix too.
    if let Some(signed) = text.strip_prefix("0b") {
        return i64::from_str_radix(signed, 2).ok().map(Value::Int);
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', _, ..] => (8, &unsigned[1..]),
        _ => (10, unsigned),
    };
    if digits.starts_with('+') {
        return None;
    }
    let size = i128::from(u64::from_str_radix(digits, radix).ok()?);
    let number = if text.starts_with('-') { -size } else { size };
    Some(i64::try_from(number).map_or(Value::Float(number as f64), Value::Int))
}

fn float(text: &str) -> Option<Value> {
    // Rust would also read words such as `-inf`.
    let number: f64 = text.parse().ok()?;
    number.is_finite().then(|| Value::number(number))
}
