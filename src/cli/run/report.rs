//! How a run ended, as text and as JSON.

use std::fmt::Write;

use interpreter::{BadAccess, Cause, Limit, Place, Stop};
use ir::Module;

use super::console::Console;
use super::json::{self, Outcome};
use crate::cli::{Error, output};

/// What a shell reports for a process that `abort` ended.
const ABORTED: u8 = 134;
const STOPPED: u8 = 125;

pub enum Ending {
    /// An entry's result, unless it is void: its type and its value.
    Returned(Option<(String, String)>),
    Exited(u8),
    /// The program ended with this in place of a status: poison, undef or an address.
    NoStatus(String),
    /// With the name of the object that an undefined access was aimed at.
    Stopped(Box<Stop>, Option<String>),
}

pub struct Report {
    pub ending: Ending,
    pub errno: String,
    pub fuel: u64,
}

/// The flag that raises a limit.
fn flag(limit: Limit) -> Option<&'static str> {
    match limit {
        Limit::Fuel => Some("--fuel"),
        Limit::Memory => Some("--max-memory"),
        Limit::CallDepth => Some("--max-depth"),
        Limit::Output => Some("--max-output"),
        Limit::IntegerWidth
        | Limit::ValueSize
        | Limit::Callbacks
        | Limit::FieldWidth
        | Limit::Addresses
        | Limit::Objects
        | Limit::Registers
        | Limit::Time => None,
    }
}

impl Report {
    /// Whether the program or entry ran to its end.
    pub fn ended(&self) -> bool {
        matches!(self.ending, Ending::Returned(_) | Ending::Exited(_))
    }

    pub fn status(&self) -> u8 {
        match &self.ending {
            Ending::Returned(_) => 0,
            Ending::Exited(status) => *status,
            Ending::Stopped(stop, _) if matches!(stop.cause, Cause::Abort) => ABORTED,
            Ending::Stopped(..) | Ending::NoStatus(_) => STOPPED,
        }
    }

    fn message(&self) -> Option<String> {
        match &self.ending {
            Ending::Returned(_) | Ending::Exited(_) => None,
            Ending::NoStatus(value) => Some(format!("the exit status is {value}")),
            Ending::Stopped(stop, _) => Some(match stop.cause {
                Cause::Limit(limit) if let Some(flag) = flag(limit) => {
                    format!("{limit}; {flag} raises it")
                }
                _ => stop.cause.to_string(),
            }),
        }
    }

    /// `name` and `text` are those of the file that the module was read from.
    pub fn print(&self, module: &Module, name: &str, text: &[u8]) -> Result<(), Error> {
        if let Ending::Returned(value) = &self.ending {
            let value =
                value.as_ref().map_or("void".to_owned(), |(ty, value)| format!("{ty} {value}"));
            let errno =
                if self.errno == "0" { String::new() } else { format!(", errno {}", self.errno) };
            return output::print(format!("returned {value}{errno}\n"));
        }
        let Some(message) = self.message() else { return Ok(()) };
        let style = output::BAD;
        let mut report = format!("{style}error{style:#}: {message}");
        let line = |label: &str, place: Place| {
            let offset = module.functions[place.function][place.inst].pos.offset();
            let before = offset.and_then(|offset| text.get(..offset));
            let number =
                before.map(|before| 1 + before.iter().filter(|&&byte| byte == b'\n').count());
            let at = number.map_or(String::new(), |number| format!(" at {name}:{number}"));
            let inst = ir::print_inst(module, place.function, place.inst);
            format!("\n  {label} @{}{at}\n      {inst}", module.name_of(place.function))
        };
        if let Ending::Stopped(stop, object) = &self.ending {
            let mut label = "in";
            for calls in stop.stack.chunk_by(|a, b| a == b) {
                report += &line(std::mem::replace(&mut label, "called from"), calls[0]);
                if calls.len() > 1 {
                    let _ = write!(report, "\n  and {} more times from there", calls.len() - 1);
                }
            }
            if stop.stack.len() == Stop::MOST_FRAMES {
                report += "\n  (outer calls are left out)";
            }
            if let (Some(BadAccess { offset, size, object: info }), Some(object)) =
                (access(stop), object)
            {
                let _ = write!(
                    report,
                    "\n  the access has size {size} at offset {offset} of {object}, which has size {} and alignment {}",
                    info.size, info.align
                );
                report.extend(info.allocated_at.map(|place| line("allocated in", place)));
                report.extend(info.freed_at.map(|place| line("its lifetime ended in", place)));
            }
            if let Some(promise) = promise(module, stop) {
                let _ = write!(report, "\n  it breaks {promise}");
            }
        }
        output::note(report);
        Ok(())
    }

    pub fn to_json(&self, module: &Module, console: &Console) -> json::Run {
        let place = |place: Place| json::Place {
            function: module.name_of(place.function).to_string(),
            instruction: ir::print_inst(module, place.function, place.inst),
        };
        let mut run = json::Run {
            version: 1,
            outcome: self.outcome(),
            status: self.status(),
            errno: self.errno.parse().ok(),
            stdout: String::from_utf8_lossy(&console.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&console.stderr).into_owned(),
            fuel: self.fuel,
            message: self.message(),
            result: None,
            stack: None,
            promise: None,
            access: None,
        };
        match &self.ending {
            Ending::Returned(Some((ty, value))) => {
                run.result = Some(json::Returned { r#type: ty.clone(), value: value.clone() })
            }
            Ending::Stopped(stop, object) => {
                run.stack = Some(stop.stack.iter().copied().map(place).collect());
                run.promise = promise(module, stop);
                run.access = access(stop).map(|access| json::Access {
                    object: object.clone(),
                    offset: access.offset,
                    size: access.size,
                    object_size: access.object.size,
                    allocated_at: access.object.allocated_at.map(place),
                    freed_at: access.object.freed_at.map(place),
                });
            }
            _ => {}
        }
        run
    }

    fn outcome(&self) -> Outcome {
        match &self.ending {
            Ending::Returned(_) => Outcome::Returned,
            Ending::Exited(_) => Outcome::Exited,
            Ending::NoStatus(_) => Outcome::Undefined,
            Ending::Stopped(stop, _) => match stop.cause {
                Cause::Undefined(_) => Outcome::Undefined,
                Cause::Exit(_) => Outcome::Exited,
                Cause::Abort => Outcome::Aborted,
                Cause::Unwind => Outcome::Unwound,
                Cause::Endless => Outcome::Endless,
                Cause::Limit(_) => Outcome::Limit,
                Cause::Unsupported(_) => Outcome::Unsupported,
            },
        }
    }
}

fn access(stop: &Stop) -> Option<&BadAccess> {
    if let Cause::Undefined(undefined) = &stop.cause { undefined.access.as_ref() } else { None }
}

fn promise(module: &Module, stop: &Stop) -> Option<String> {
    let Cause::Undefined(undefined) = &stop.cause else { return None };
    undefined.promise?.describe(module)
}
