//! Makes an unmodified `opt` show the module after each pass.
//!
//! `-print-changed -print-module-scope` prints the whole module around every pass, changed or not,
//! which takes minutes on a real program. So where `opt` can, a first run only lists the passes that
//! change something, and later runs dump the module after just those.

use std::io::Cursor;
use std::time::Instant;

use super::log::{Entry, Event, entries};
use crate::external::{Opt, breakage};
use crate::process::{Ending, Finished};
use crate::{Breakage, Error, External, bitcode, files};

pub(super) type Entries<'a> = Box<dyn Iterator<Item = Result<Entry, Error>> + Send + 'a>;

/// From this many bytes of text on, several runs are quicker than one.
const LARGE: usize = 16 << 10;
/// About how many bytes one run dumps, and the most dumps that it is asked for.
const WINDOW: usize = 96 << 20;
const MOST_DUMPS: usize = 2000;

/// The flags to try, in order. The legacy pass manager has only the last, and so has release 11.
const WAYS: [&[&str]; 2] = [
    &["-print-changed", "-print-before-changed", "-print-module-scope", "-debug-pass-manager"],
    &["-print-after-all", "-print-before-all", "-print-module-scope"],
];

/// The log of a run, and how the run failed if it did. `None` if this `opt` shows nothing.
pub(super) fn log<'a>(
    opt: Opt<'a>,
    text: &'a [u8],
    deadline: Instant,
) -> Result<Option<(Entries<'a>, Option<Breakage>)>, Error> {
    if text.len() >= LARGE
        && opt.external.dialect().release() >= 22
        && let Some(log) = by_numbers(opt, text, deadline)?
    {
        return Ok(Some(log));
    }
    for flags in &WAYS[usize::from(opt.is_legacy())..] {
        let Finished { ending, stdout, stderr } = run(opt.with_flags(flags), text, deadline)?;
        if entries(&stderr[..]).flatten().any(|entry| !entry.text.is_empty()) {
            let failure = failure(ending, &stderr);
            let logged = entries(Cursor::new(stderr)).flatten().map(Ok);
            return Ok(Some((Box::new(logged.chain(last(opt, ending, stdout))), failure)));
        }
    }
    Ok(None)
}

fn run(external: External, text: &[u8], deadline: Instant) -> Result<Finished, Error> {
    let finished =
        external.with_timeout(deadline.saturating_duration_since(Instant::now())).run_raw(text)?;
    if finished.ending == Ending::Interrupted { Err(Error::Interrupted) } else { Ok(finished) }
}

fn failure(ending: Ending, stderr: &[u8]) -> Option<Breakage> {
    let Ending::Exited(status) = ending else { return None };
    // The optimizer's own words come after the last line of the log.
    let tail = String::from_utf8_lossy(&stderr[stderr.len().saturating_sub(1 << 16)..]);
    let said = tail
        .rsplit_once("Running pass: ")
        .or_else(|| tail.rsplit_once("\n Running pass "))
        .map_or(&*tail, |(_, rest)| rest.split_once('\n').map_or("", |(_, said)| said));
    (!status.success()).then(|| breakage(status, said))
}

/// What ends the entries: the output, or why the log is not whole.
fn last(opt: Opt<'_>, ending: Ending, stdout: Vec<u8>) -> Option<Result<Entry, Error>> {
    match ending {
        Ending::Exited(status) if status.success() => Some(
            bitcode::to_text("the output", stdout, opt.external.opt_program()).map(Entry::state),
        ),
        Ending::Exited(_) => None,
        Ending::Flooded => Some(Err(Error::Unfinished(
            "the log of `opt` is larger than 1 GiB; release 22 needs no such log",
        ))),
        Ending::TimedOut | Ending::Interrupted => {
            Some(Err(Error::Unfinished("the time ran out while `opt` was printing")))
        }
    }
}

fn by_numbers<'a>(
    opt: Opt<'a>,
    text: &'a [u8],
    deadline: Instant,
) -> Result<Option<(Entries<'a>, Option<Breakage>)>, Error> {
    let listed = run(opt.with_flags(&["-print-changed", "-print-pass-numbers"]), text, deadline)?;
    let (mut start, mut running, mut numbers) = (None, None, Vec::new());
    for entry in entries(&listed.stderr[..]).flatten() {
        match (entry.event, running.as_ref().map(|entry: &Entry| entry.event)) {
            (Event::Start, _) => start = Some(entry),
            (Event::Running(_), _) => running = Some(entry),
            (Event::After | Event::Invalidated, Some(Event::Running(number))) => {
                numbers.extend(number)
            }
            _ => {}
        }
    }
    let Some(start) = start.filter(|_| running.is_some()) else { return Ok(None) };
    let windows: Vec<_> =
        numbers.chunks((WINDOW / text.len()).clamp(1, MOST_DUMPS)).map(<[u64]>::to_vec).collect();
    let dumped = windows.into_iter().flat_map(move |window| {
        dump(opt, text, &window, deadline)
            .unwrap_or_else(|error| Box::new([Err(error)].into_iter()))
    });
    let failure = failure(listed.ending, &listed.stderr);
    let ending = running.map(Ok).into_iter().chain(last(opt, listed.ending, listed.stdout));
    Ok(Some((Box::new([Ok(start)].into_iter().chain(dumped).chain(ending)), failure)))
}

/// Files are buffered, which standard error is not.
fn dump(
    opt: Opt<'_>,
    text: &[u8],
    numbers: &[u64],
    deadline: Instant,
) -> Result<Entries<'static>, Error> {
    let folder = files::scratch_folder()?;
    let list: Vec<_> = numbers.iter().map(u64::to_string).collect();
    let flags = [
        format!("-print-after-pass-number={}", list.join(",")),
        format!("-ir-dump-directory={}", folder.path().display()),
        "-print-module-scope".to_owned(),
    ];
    let ending = run(opt.with_flags(&flags), text, deadline)?.ending;
    let mut paths = files::find(folder.path(), |_| true)?;
    if !matches!(ending, Ending::Exited(_)) || paths.len() < numbers.len() {
        return Err(Error::Unfinished("`opt` did not dump every step in the time"));
    }
    paths.sort_by_cached_key(|path| {
        path.file_name()?.to_str()?.split('-').next()?.parse::<u64>().ok()
    });
    let read = move |path: std::path::PathBuf| {
        let text = files::read(&folder.path().join(path))?;
        entries(&text[..])
            .flatten()
            .next()
            .ok_or(Error::Unfinished("a dump of `opt` has no banner"))
    };
    Ok(Box::new(paths.into_iter().map(read)))
}
