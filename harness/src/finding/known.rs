//! The known-findings file, which keeps a campaign green until something new breaks.
//!
//! An entry with an identity stands for that fault. One without, and any in a list of version 1, stands
//! for every finding whose group it covers.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::record::{Group, read_versioned};
use super::{Identity, Rank, Record};
use crate::{Error, Symptom, files};

const VERSION: u32 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Known {
    version: u32,
    known: Vec<Entry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tests: Vec<TestEntry>,
    #[serde(flatten)]
    remarks: Remarks,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Entry {
    #[serde(flatten)]
    group: Group,
    /// They also hold its `identity` and `rank`, which version 1 left free for users' own words.
    #[serde(flatten)]
    remarks: Remarks,
}

impl Entry {
    fn field<T: serde::de::DeserializeOwned>(&self, key: &str) -> Option<T> {
        T::deserialize(self.remarks.get(key)?).ok()
    }

    pub(crate) fn identity(&self) -> Option<Identity> {
        self.field("identity")
    }

    pub(crate) fn rank(&self) -> Rank {
        self.field("rank").unwrap_or_default()
    }

    /// The same entry for this finding's fault. A key of the user's own stays as it is.
    fn identified(mut self, record: &Record) -> Self {
        if let Some(identity) = &record.identity {
            self.remarks.entry("identity").or_insert(serde_json::json!(identity));
            self.remarks.entry("rank").or_insert(serde_json::json!(record.rank()));
        }
        self
    }

    pub(crate) fn describe(&self) -> String {
        self.identity().map_or_else(|| self.group.to_string(), |identity| identity.to_string())
    }
}

/// A function of a lit test that some passes get wrong.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
        let mut file: Self = read_versioned(path, "a known-findings file", VERSION)?;
        // A nested flattened struct does not take its keys away from the map beside it.
        for entry in &mut file.known {
            entry.remarks.retain(|key, _| !["kind", "cause", "features"].contains(&key.as_str()));
            if let (VERSION, Some(Err(cause))) =
                (file.version, entry.remarks.get("identity").map(Identity::deserialize))
            {
                let problem = format!(
                    "the identity of `{}` needs `pass`, and `change` or `failure`: {cause}",
                    entry.group
                );
                return Err(Error::Format { path: path.to_owned(), problem });
            }
        }
        Ok(file)
    }

    pub fn write(&self, path: &Path) -> Result<(), Error> {
        files::write(
            path,
            serde_json::to_string_pretty(self).expect("the file is plain data") + "\n",
        )
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        &self.known
    }

    /// Whether it is of a version under which a case that was not sorted turns no job red.
    pub fn is_current(&self) -> bool {
        self.version == VERSION
    }

    /// The entries that go by groups, each with its index. For a finding without an identity, all do.
    fn by_group(&self, is_identified: bool) -> impl Iterator<Item = (usize, &Entry)> {
        let entries = self.known.iter().enumerate();
        entries.filter(move |(_, entry)| {
            !is_identified || !self.is_current() || entry.identity().is_none()
        })
    }

    /// The entry that a finding repeats.
    pub(crate) fn find(&self, identity: Option<&Identity>, group: &Group) -> Option<usize> {
        let same = identity.and_then(|_| {
            self.known.iter().position(|entry| entry.identity().as_ref() == identity)
        });
        same.or_else(|| {
            Some(self.by_group(identity.is_some()).find(|(_, entry)| entry.group.covers(group))?.0)
        })
    }

    pub(crate) fn covering(&self, group: &Group) -> impl Iterator<Item = usize> {
        self.by_group(true).filter(|(_, entry)| entry.group.covers(group)).map(|(index, _)| index)
    }

    pub fn has(&self, record: &Record) -> bool {
        record.groups().any(|group| self.find(record.identity.as_ref(), group).is_some())
    }

    /// Whether an entry that goes by its group could cover a reduced finding with this symptom.
    pub(crate) fn may_cover(&self, symptom: &Symptom) -> bool {
        self.by_group(true).any(|(_, entry)| entry.group.may_cover(symptom))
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

    /// Returns whether the finding was new.
    pub fn add(&mut self, record: &Record) -> bool {
        let is_new = !self.has(record);
        let entry = Entry { group: record.group.clone(), remarks: Remarks::new() };
        self.known.extend(is_new.then(|| entry.identified(record)));
        is_new
    }

    /// Makes it a list of the current version. An entry without an identity becomes one for each fault that
    /// it covers among these findings, each with its notes. Gives the entries that cover none, which stay.
    pub fn upgrade(&mut self, records: &[&Record]) -> Vec<String> {
        let (mut upgraded, mut left) = (Vec::new(), Vec::new());
        for entry in std::mem::take(&mut self.known) {
            let is_old = entry.identity().is_none();
            let is_covered = |record: &&&Record| {
                is_old
                    && record.identity.is_some()
                    && record.groups().any(|group| entry.group.covers(group))
            };
            let faults: BTreeMap<_, _> = records
                .iter()
                .filter(is_covered)
                .map(|record| (&record.identity, record))
                .collect();
            upgraded.extend(faults.values().map(|record| entry.clone().identified(record)));
            if faults.is_empty() {
                left.extend(is_old.then(|| entry.describe()));
                upgraded.push(entry);
            }
        }
        (self.version, self.known) = (VERSION, upgraded);
        left
    }
}
