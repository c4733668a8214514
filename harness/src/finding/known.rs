//! The known-findings file, which keeps a campaign green until something new breaks.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::record::{Group, VERSION, read_versioned};
use crate::{Error, files};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Known {
    version: u32,
    known: Vec<Entry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tests: Vec<TestEntry>,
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

/// A function of a lit test that some passes get wrong.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct TestEntry {
    /// The test's path, or its last parts.
    test: PathBuf,
    passes: String,
    /// Empty where the optimizer gives no valid module.
    function: String,
    #[serde(flatten)]
    remarks: Remarks,
}

/// Whatever else users write in the file, such as a link to their tracker. It is kept.
type Remarks = serde_json::Map<String, serde_json::Value>;

impl Default for Known {
    fn default() -> Self {
        Self { version: VERSION, known: Vec::new(), tests: Vec::new(), remarks: Remarks::new() }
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

    pub fn covers_test(&self, test: &Path, passes: &str, function: &str) -> bool {
        let test = std::path::absolute(test).unwrap_or_else(|_| test.to_owned());
        self.tests.iter().any(|entry| {
            test.ends_with(&entry.test) && entry.passes == passes && entry.function == function
        })
    }

    pub fn add_test(&mut self, test: &Path, passes: &str, function: &str) {
        if !self.covers_test(test, passes, function) {
            // The tree may lie elsewhere on another machine.
            let here = std::env::current_dir().unwrap_or_default();
            let parts = test.strip_prefix(here).unwrap_or(test).components();
            let test = parts
                .skip_while(|part| matches!(part, Component::CurDir | Component::ParentDir))
                .collect();
            self.tests.push(TestEntry {
                test,
                passes: passes.into(),
                function: function.into(),
                remarks: Remarks::new(),
            });
        }
    }

    /// Returns whether the group was new.
    pub fn add(&mut self, group: &Group) -> bool {
        let new = !self.covers(group);
        self.known.extend(new.then(|| Entry { group: group.clone(), remarks: Remarks::new() }));
        new
    }
}
