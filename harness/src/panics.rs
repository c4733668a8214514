//! Catches a panic of the reference passes, so that it is a finding and not the end of a campaign.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static MESSAGE: Cell<String> = const { Cell::new(String::new()) };
}

/// On a panic, gives its message and place. The panic hook, which under a fuzzer aborts, does not see it.
pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| match panic.location().filter(|_| CATCHING.get()) {
            Some(place) => MESSAGE.set(format!(
                "panic: {}\nat {place}",
                panic.payload_as_str().unwrap_or("no message")
            )),
            None => usual(panic),
        }));
    });
    CATCHING.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(false);
    result.map_err(|_| MESSAGE.take())
}
