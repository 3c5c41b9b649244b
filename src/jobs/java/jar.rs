//! A jar, held in memory so that a saved run can carry it.

use std::path::Path;
use std::sync::Arc;
use std::{fmt, fs};

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::folder::file_name;
use crate::limits;
use crate::text::size;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Jar {
    pub name: String,
    #[serde(rename = "base64", serialize_with = "to_base64", deserialize_with = "from_base64")]
    pub bytes: Arc<[u8]>,
}

impl Jar {
    pub fn read(path: &Path) -> Result<Self> {
        let problem = || format!("cannot read {}", path.display());
        if path.metadata().with_context(problem)?.len() > limits::JAR_BYTES {
            bail!(
                "{} is larger than the limit of {} for a jar. Build it without Hadoop's own classes",
                path.display(),
                size(limits::JAR_BYTES)
            );
        }
        Ok(Self { name: file_name(path), bytes: fs::read(path).with_context(problem)?.into() })
    }
}

impl fmt::Debug for Jar {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ({})", self.name, size(self.bytes.len() as u64))
    }
}

fn to_base64<S: Serializer>(bytes: &Arc<[u8]>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

fn from_base64<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<[u8]>, D::Error> {
    let bytes = BASE64_STANDARD.decode(String::deserialize(deserializer)?);
    Ok(bytes.map_err(serde::de::Error::custom)?.into())
}
