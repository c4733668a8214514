//! An optimizer that is a function of the caller's, or a client that the caller can ask.
//!
//! The work runs on a thread of its own and sends each module back to the caller's thread, so the
//! function may borrow, change state and be tied to its thread. Nothing bounds its time.

use std::sync::mpsc::{self, Sender};
use std::{panic, thread};

use ir::Dialect;

use super::command_line::CommandLine;
use super::{External, excerpt, trace};
use crate::parallel::STACK;
use crate::{Breakage, Error, Optimized, Optimizer, panics};

/// What came of giving a module to such an optimizer.
pub enum Response {
    Module(String),
    /// It crashed, with this message or stack trace.
    Failure(String),
    /// It does not handle this module, which is no fault.
    Declined,
    /// It cannot be asked any more, for this reason.
    Gone(String),
}

#[derive(Clone, Debug)]
pub(super) struct Callback(Sender<(String, Sender<Response>)>);

/// Stands for the command in messages.
const NAME: &str = "optimizer";

/// Does some work on an optimizer that is `optimize`. A panic in that is a crash of the optimizer.
pub fn with_callback<T: Send>(
    dialect: Option<Dialect>,
    mut optimize: impl FnMut(&str) -> Response,
    work: impl FnOnce(Optimizer) -> T + Send,
) -> Result<T, Error> {
    let (sender, questions) = mpsc::channel();
    let line = CommandLine::of_words(vec![NAME.to_owned()]);
    let external = External {
        callback: Some(Callback(sender)),
        ..External::of_line(line, dialect, External::DEFAULT_TIMEOUT)
    };
    thread::scope(|scope| {
        // The result must not hold the optimizer: the questions end when its last copy is dropped.
        let worker = thread::Builder::new()
            .stack_size(STACK)
            .spawn_scoped(scope, || work(Optimizer::External(external)))
            .map_err(Error::Threads)?;
        for (text, answer) in questions {
            let response = panics::catch(|| optimize(&text)).unwrap_or_else(|panic| {
                let (message, place) = panic.rsplit_once("\nat ").unwrap_or((&panic, ""));
                Response::Failure(format!(
                    "panicked at {place}:\n{}",
                    message.trim_start_matches("panic: ")
                ))
            });
            let _ = answer.send(response);
        }
        Ok(worker.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
    })
}

impl Callback {
    /// Without `dialect`, what any release accepts is valid output.
    pub(super) fn run(
        &self,
        input: &[u8],
        dialect: Option<Dialect>,
    ) -> Result<Result<Optimized, Breakage>, Error> {
        let (sender, answer) = mpsc::channel();
        let _ = self.0.send((String::from_utf8_lossy(input).into_owned(), sender));
        let command = NAME.to_owned();
        match answer.recv().map_err(|_| Error::Interrupted)? {
            Response::Module(text) if text.trim().is_empty() => {
                Ok(Err(Breakage::crash("it writes nothing", "the output is empty")))
            }
            Response::Module(text) => Ok(Optimized::from_text(text.into(), dialect)),
            Response::Failure(message) => {
                let lines = trace::lines(&message);
                let mut crash =
                    Breakage::crash(lines.last().unwrap_or(&"no message"), excerpt(&message));
                if let Some(site) = trace::told_site(&lines) {
                    crash.cause = excerpt(&site);
                }
                Ok(Err(crash))
            }
            Response::Declined => Err(Error::Declined { command }),
            Response::Gone(problem) => Err(Error::Command { command, problem }),
        }
    }
}
