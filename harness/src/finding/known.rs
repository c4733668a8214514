//! The known-findings file, which keeps a campaign green until something new breaks.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::record::{Group, VERSION, read_versioned};
use crate::{Error, files};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Known {
    version: u32,
    known: Vec<Entry>,
    #[serde(flatten)]
    remarks: Remarks,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    group: Group,
    #[serde(flatten)]
    remarks: Remarks,
}

/// Whatever else users write in the file, such as a link to their tracker. It is kept.
type Remarks = serde_json::Map<String, serde_json::Value>;

impl Default for Known {
    fn default() -> Self {
        Self { version: VERSION, known: Vec::new(), remarks: Remarks::new() }
    }
}

impl Known {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let mut file: Self = read_versioned(path, "a known-findings file")?;
        // A nested flattened struct does not take its keys away from the map beside it.
        for entry in &mut file.known {
            entry.remarks.retain(|key, _| !["kind", "cause", "features"].contains(&key.as_str()));
        }
        Ok(file)
    }

    pub fn write(&self, path: &Path) -> Result<(), Error> {
        files::write(
            path,
            serde_json::to_string_pretty(self).expect("the file is plain data") + "\n",
        )
    }

    pub(crate) fn covers(&self, group: &Group) -> bool {
        self.known.iter().any(|entry| entry.group.covers(group))
    }

    /// Returns whether the group was new.
    pub fn add(&mut self, group: &Group) -> bool {
        let new = !self.covers(group);
        self.known.extend(new.then(|| Entry { group: group.clone(), remarks: Remarks::new() }));
        new
    }
}
