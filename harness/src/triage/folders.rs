//! `reduce FOLDER`: finishes stored findings in place, and sorts the cases that a campaign had no time for.

use super::examine::{Answer, examine};
use super::memory::{Fault, Memory, Source};
use super::{Found, Rules, Sorted, Suspect, Triage};
use crate::finding::{Known, Occurs, Record, Stored};
use crate::{Error, Optimizer};

/// Gives the optimizer to run on a finding.
pub type Choose<'a> = &'a mut dyn FnMut(&Record) -> Result<Optimizer, Error>;

/// The result has every finding among `folders`, finished or not. Those that no longer fail stay as they
/// are, and are given apart. With `in_place`, an unsorted case is taken for a finding.
pub fn finish_folders(
    mut folders: Vec<Stored>,
    in_place: bool,
    rules: &Rules<'_>,
    choose: Choose<'_>,
    observer: &dyn Fn(&Found),
) -> Result<(Sorted, Vec<Stored>), Error> {
    let (mut triage, mut passing, mut suspects) =
        (Triage::new(rules, observer), Vec::new(), Vec::new());
    triage.is_finishing = true;
    folders.sort_by_key(|stored| (stored.record.unsorted, stored.record.origin.case));
    for mut stored in folders {
        let record = &stored.record;
        let is_done =
            record.identity.is_some() && (record.reduced || record.occurs == Occurs::NowAndThen);
        let is_due = (!is_done || rules.clang.is_some() && record.native.is_none())
            && triage.budget().stop(0).is_none();
        if is_due {
            match Suspect::of_stored(&stored, &choose(record)?)? {
                None => {
                    passing.push(stored);
                    continue;
                }
                Some(suspect) if record.unsorted && !in_place => {
                    suspects.push(suspect);
                    continue;
                }
                Some(suspect) => match finish_in_place(&suspect, &stored, rules)? {
                    Some(finished) => stored = finished,
                    None => {
                        passing.push(stored);
                        continue;
                    }
                },
            }
        }
        let found = Found { instructions: stored.source()?.instruction_count(), stored };
        let record = &found.stored.record;
        if record.unsorted {
            triage.sorted.unsorted.push((found, true));
            continue;
        }
        let source = Source::Found(triage.sorted.findings.len());
        triage.memory.0.extend(record.identity.clone().map(|identity| Fault {
            identity,
            rank: record.rank(),
            source,
        }));
        is_due.then(|| observer(&found));
        triage.sorted.findings.push(found);
    }
    let _ = triage.take(suspects)?;
    Ok((triage.finish(), passing))
}

/// `None` if it no longer fails.
fn finish_in_place(
    suspect: &Suspect,
    stored: &Stored,
    rules: &Rules<'_>,
) -> Result<Option<Stored>, Error> {
    let known = &Known::default();
    let mut identified =
        match examine(suspect, &Memory::of(known), &Rules { known, ..*rules }, rules.deadline)?
            .answer
        {
            Answer::Identified(identified) => identified,
            Answer::Unconfirmed => return Ok(None),
            Answer::Open => return Ok(Some(stored.clone())),
        };
    // A campaign would give it that identity again, however much smaller it gets here.
    identified.evidence.identity =
        stored.record.identity.clone().unwrap_or(identified.evidence.identity);
    let (finding, facts) = identified.finish(rules.deadline, true)?;
    finding.folder(facts, rules.clang)?.replace(&stored.path).map(Some)
}
