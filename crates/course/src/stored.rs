//! What every stored format shares: it starts with its name and version.

use lanelab_message::{Message, message};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// No file that lanelab writes comes near this.
const MAX_FILE_MIB: usize = 16;

pub(crate) struct Format {
    pub name: &'static str,
    pub version: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Header {
    format: String,
    version: u32,
}

#[derive(Serialize)]
pub(crate) struct Headed<'a, T> {
    format: &'static str,
    version: u32,
    #[serde(flatten)]
    body: &'a T,
}

impl Format {
    pub(crate) fn head<'a, T>(&self, body: &'a T) -> Headed<'a, T> {
        Headed { format: self.name, version: self.version, body }
    }

    pub(crate) fn accept(&self, header: &Header) -> Result<(), Message> {
        if header.format.is_empty() || header.version == 0 {
            Err(message!("stored-no-header", expected = self.name))
        } else if header.format != self.name {
            Err(message!("stored-other-format", found = header.format.as_str(), expected = self.name))
        } else if header.version > self.version {
            Err(message!("stored-too-new", found = header.version, known = self.version))
        } else {
            Ok(())
        }
    }

    pub(crate) fn write_json(&self, body: &impl Serialize) -> String {
        serde_json::to_string(&self.head(body)).expect("stored types have string keys")
    }

    pub(crate) fn read_json<T: DeserializeOwned>(&self, text: &str) -> Result<T, Message> {
        let text = admit(text)?;
        self.accept(&serde_json::from_str(text).map_err(damaged)?)?;
        serde_json::from_str(text).map_err(damaged)
    }
}

/// The text without an editor's byte-order mark, unless it is too large.
pub(crate) fn admit(text: &str) -> Result<&str, Message> {
    if text.len() > MAX_FILE_MIB << 20 {
        return Err(message!("stored-too-large", limit = MAX_FILE_MIB));
    }
    Ok(text.trim_start_matches('\u{feff}'))
}

pub(crate) fn damaged(error: impl ToString) -> Message {
    message!("stored-damaged", detail = error.to_string().trim_end())
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
