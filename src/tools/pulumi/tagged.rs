//! Pulumi's special values: secrets, unknowns and the like, which can stand at any depth.

use anyhow::{Result, anyhow};

use super::cipher::Cipher;
use crate::secrets::Secrets;
use crate::value::{FieldPath, Step, Value};

const TAG: &str = "4dabf18193072939515e22adb298388d";
pub(super) const SECRET_TAG: &str = "1b47061264138c4ac30d75fd1eb44270";
pub(super) const UNKNOWN: &str = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";
/// What a preview shows in place of a secret, and event streams also inside other text.
pub(super) const MASK: &str = "[secret]";

pub(super) struct Untagger<'a> {
    cipher: &'a Cipher,
    is_preview: bool,
    secrets: &'a Secrets,
    path: FieldPath,
    pub secret_paths: Vec<FieldPath>,
}

impl<'a> Untagger<'a> {
    pub(super) fn new(cipher: &'a Cipher, is_preview: bool, secrets: &'a Secrets) -> Self {
        Self {
            cipher,
            is_preview,
            secrets,
            path: FieldPath::default(),
            secret_paths: Vec::new(),
        }
    }

    pub(super) fn untag(&mut self, value: &mut Value) -> Result<()> {
        self.walk(value, false)
    }

    fn walk(&mut self, value: &mut Value, is_in_secret: bool) -> Result<()> {
        match value {
            Value::String(text) if text == UNKNOWN => *value = Value::Unknown,
            Value::String(text) if self.is_preview && text.contains(MASK) => {
                *value = Value::Sealed;
                self.secret_paths.push(self.path.clone());
            }
            Value::Map(_) if value.str_at(&[TAG]) == Some(SECRET_TAG) => {
                *value = self.open(value, is_in_secret)?
            }
            Value::Map(map) => {
                for (key, inner) in map.iter_mut() {
                    self.descend(Step::Field(key.clone()), inner, is_in_secret)?;
                }
            }
            Value::List(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.descend(Step::index(index), item, is_in_secret)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn descend(&mut self, step: Step, value: &mut Value, is_in_secret: bool) -> Result<()> {
        self.path.push(step);
        let result = self.walk(value, is_in_secret);
        self.path.pop();
        result
    }

    /// A secret's content is JSON in a string. Inside another secret it is not encrypted again.
    fn open(&mut self, tagged: &Value, is_in_secret: bool) -> Result<Value> {
        self.secret_paths.push(self.path.clone());
        let json = match (
            tagged.str_at(&["plaintext"]),
            tagged.str_at(&["ciphertext"]),
        ) {
            (Some(json), _) => Some(json.into()),
            (None, Some(json)) if is_in_secret => Some(json.into()),
            (None, Some(ciphertext)) => self.cipher.open(ciphertext)?,
            (None, None) => None,
        };
        let Some(json) = json else {
            return Ok(Value::Sealed);
        };
        let mut content: Value = serde_json::from_slice(&json)
            .map_err(|_| anyhow!("a secret is damaged; export the stack again"))?;
        self.walk(&mut content, true)?;
        self.secrets.add_marked_at(&self.path, &content);
        Ok(content)
    }
}
