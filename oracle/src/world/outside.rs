//! Memory at integer addresses, which both runs start with and are compared on at their end.

use interpreter::{Lane, Machine, Run};

use super::difference::Difference;
use super::refine::{Correspondence, Fit, Usage};
use super::trace::{Ending, Event, Trace};
use crate::report::Kind;

/// The first word that the target has left there and the source has not.
pub(crate) fn outside_difference(
    [source, target]: &mut [Machine<'_>; 2],
    trace: &Trace,
) -> Run<Option<Difference>> {
    let mut pages: Vec<_> =
        source.written_outside_pages().chain(target.written_outside_pages()).collect();
    pages.sort_unstable();
    pages.dedup();
    if matches!(trace.events.last(), Some(Event::Finish(last)) if matches!(last.ending, Ending::Aborted | Ending::Endless))
    {
        return Ok(None);
    }
    for address in pages {
        let [ours, theirs] = [source.outside_page(address)?, target.outside_page(address)?];
        let places = [source.object(ours).written_at, target.object(theirs).written_at];
        let (ours, theirs) = (source.image(ours)?, target.image(theirs)?);
        let mut objects = Correspondence::new(source, 0);
        for pair in ours.zip(&theirs) {
            if let Fit::Differs(taint) =
                objects.word(target, &pair.left, &pair.right, Usage::Unknown)
            {
                let lane = Lane::int(8 * pair.size.min(8) as u32);
                let texts = [
                    source.describe(lane, std::slice::from_ref(&pair.left)),
                    target.describe(lane, std::slice::from_ref(&pair.right)),
                ];
                let observation = format!("memory at address {:#x}", address + pair.offset);
                let words = [&pair.left, &pair.right];
                return Ok(Some(Difference::of_words(
                    Kind::Memory,
                    "memory",
                    observation,
                    texts,
                    places,
                    words,
                    taint,
                )));
            }
        }
    }
    Ok(None)
}
