//! What the fuzz targets and the property tests assert. Each takes any bytes.
//!
//! A property depends on its bytes alone, so a fuzzer's artifact fails again under `cargo test`.

mod damage;
mod twins;

use std::fmt;
use std::sync::LazyLock;

use arbitrary::Unstructured;
use ir::{Dialect, Module};
use optimizer::Fault;

pub use self::twins::{twin_proofs, twin_values};
use crate::check::Outcome;
use crate::{Case, Request, Settings, Target, Trial};

/// A property that does not hold. It prints as a `.ll` file that starts with what went wrong.
pub struct Violation(String);

impl Violation {
    fn new(explanation: &str, module: impl fmt::Display) -> Self {
        let comment: String = explanation.lines().map(|line| format!("; {line}\n")).collect();
        Self(format!("{comment}{module}"))
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Violation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Violation {}

/// The generated module is valid, and the reference passes keep its behaviour.
/// Gives whether the oracle agreed, as opposed to having no verdict.
pub fn pipeline(bytes: &[u8], fault: Option<&'static Fault>) -> Result<bool, Violation> {
    let mut case = Case::from_bytes(bytes);
    case.pipeline.fault = fault;
    valid(&case.source, "the generator")?;
    keeps_behaviour(&case)
}

/// The same for any module in text form, under all the passes. Other bytes hold trivially.
pub fn module(text: &[u8], fault: Option<&'static Fault>) -> Result<bool, Violation> {
    let Some(source) = read_valid(text) else { return Ok(false) };
    keeps_behaviour(&under_all_passes(source, fault))
}

/// A generated module, once printed, reads back as a valid module that prints the same.
pub fn round_trip(bytes: &[u8]) -> Result<(), Violation> {
    reprints(&Case::from_bytes(bytes).source)
}

/// No bytes make the reader or the verifier panic, and what they accept survives a round trip.
pub fn reader(bytes: &[u8]) -> Result<(), Violation> {
    let text = match ir::decode(bytes) {
        Ok(text) => text,
        Err(error) => return shown(&[error], bytes),
    };
    match ir::read(&text)
        .map_err(|error| vec![error])
        .and_then(|module| ir::verify(&module).map(|()| module))
    {
        Ok(module) => reprints(&module),
        Err(errors) => shown(&errors, &text),
    }
}

/// What the verifier accepts can be trusted: it is written as valid IR for an older release too, the
/// passes make valid IR of it, and the oracle runs it without a panic. The verdict is for [`module`] to judge.
pub fn verifier(text: &[u8]) -> Result<(), Violation> {
    let Ok(source) = ir::read(text) else { return Ok(()) };
    if let Err(errors) = ir::verify(&source) {
        return shown(&errors, text);
    }
    reprints(&source)?;
    let release = Dialect::new(11 + (text.len() % 11) as u8).expect("a release that is written");
    if let Ok(old) = ir::print_for(&source, release) {
        read_back(&old)?;
    }

    let case = under_all_passes(source, None);
    // With no further inputs, only the entries that a pass has changed would run.
    let settings = Settings { fuel: 2_000, ..Settings::campaign(1) };
    let trial = trial(&case, &settings);
    let report = trial.describe([None; 2]);
    match trial.outcome {
        Outcome::Judged { .. } => Ok(()),
        Outcome::Broken(_) => Err(Violation::new(&report, format_args!("{case:?}"))),
    }
}

/// libFuzzer's custom mutator for [`module`]: replaces the module in `buffer[..size]` by a mutant, and returns its size.
/// What is no valid module is replaced by a generated one. A result that is too long changes nothing.
pub fn mutate_in_place(buffer: &mut [u8], size: usize, max_size: usize, seed: u64) -> usize {
    let bytes = generator::bytes_from_seed(seed, generator::Edition::LATEST);
    let given = read_valid(&buffer[..size]).filter(|module| module.instruction_count() > 0);
    let mut module = given.unwrap_or_else(|| generated(&bytes, max_size));
    generator::mutate(&mut module, &mut Unstructured::new(&bytes));
    store(&ir::print(&module), buffer, max_size).unwrap_or(size.min(max_size))
}

/// The same for [`verifier`]: the mutant can be read, but need not be valid.
pub fn damage_in_place(buffer: &mut [u8], size: usize, max_size: usize, seed: u64) -> usize {
    const ATTEMPTS: usize = 8;
    let bytes = generator::bytes_from_seed(seed, generator::Edition::LATEST);
    let given = String::from_utf8_lossy(&buffer[..size]);
    let text = if given.contains('@') {
        given.into_owned()
    } else {
        ir::print(&generated(&bytes, max_size))
    };
    let mut u = Unstructured::new(&bytes);
    (0..ATTEMPTS)
        .filter_map(|_| damage::damage(&text, &mut u).ok())
        .find(|mutant| *mutant != text && ir::read(mutant.as_bytes()).is_ok())
        .and_then(|mutant| store(&mutant, buffer, max_size))
        .unwrap_or(size.min(max_size))
}

/// A module whose text is likely to fit in `max_size` bytes.
fn generated(bytes: &[u8], max_size: usize) -> Module {
    Case::generate(&bytes[..bytes.len().min(max_size / 8)], &[], Dialect::LATEST).source
}

/// Puts the text at the start of the buffer and gives its size, if it fits.
fn store(text: &str, buffer: &mut [u8], max_size: usize) -> Option<usize> {
    let room = buffer.get_mut(..text.len()).filter(|room| room.len() <= max_size)?;
    room.copy_from_slice(text.as_bytes());
    Some(text.len())
}

/// The fault that `OPTWITNESS_INJECT` names, with which a fuzz target can be shown to turn red.
///
/// # Panics
/// If there is no such fault.
pub fn injected() -> Option<&'static Fault> {
    static FAULT: LazyLock<Option<&'static Fault>> = LazyLock::new(|| {
        let name = std::env::var("OPTWITNESS_INJECT").ok()?;
        Some(Fault::named(&name).unwrap_or_else(|error| panic!("OPTWITNESS_INJECT: {error}")))
    });
    *FAULT
}

fn read_valid(text: &[u8]) -> Option<Module> {
    ir::read(text).ok().filter(|module| ir::verify(module).is_ok())
}

fn under_all_passes(source: Module, fault: Option<&'static Fault>) -> Case {
    let mut case = Case::of_module(source);
    case.pipeline.fault = fault;
    case.pipeline.options.set("force-specialization").expect("the flag exists");
    case
}

fn trial<'a>(case: &'a Case, settings: &'a Settings) -> Trial<'a> {
    let made = crate::optimizer::run_reference(&case.pipeline, &case.source);
    Request::new(&case.source, Target::Made(made), settings).run().expect("no entry is named")
}

fn keeps_behaviour(case: &Case) -> Result<bool, Violation> {
    let settings = Settings::campaign(0);
    let trial = trial(case, &settings);
    trial.symptom().map_or(Ok(trial.doubt().is_none()), |_| {
        Err(Violation::new(&trial.describe([None; 2]), format_args!("{case:?}")))
    })
}

fn valid(module: &Module, maker: &str) -> Result<(), Violation> {
    ir::verify(module).map_err(|errors| {
        Violation::new(&format!("{maker} made invalid IR: {}", errors[0]), ir::print(module))
    })
}

fn read_back(printed: &str) -> Result<Module, Violation> {
    let module = ir::read(printed.as_bytes())
        .map_err(|error| Violation::new(&error.render("printed.ll", printed, false), printed))?;
    valid(&module, "reading what was printed").map(|()| module)
}

fn reprints(module: &Module) -> Result<(), Violation> {
    let text = ir::print(module);
    let again = read_back(&text)?;
    match ir::print(&again).lines().zip(text.lines().chain([""])).find(|(new, old)| new != old) {
        Some((new, old)) => Err(Violation::new(
            &format!("printed again, this line:\n{old}\nbecomes:\n{new}"),
            &text,
        )),
        None if again.instruction_count() != module.instruction_count() => {
            Err(Violation::new("instructions are lost", &text))
        }
        None => Ok(()),
    }
}

/// Showing an error on its line must work for any bytes too.
fn shown(errors: &[ir::Diagnostic], text: &[u8]) -> Result<(), Violation> {
    match errors.iter().take(4).find(|error| error.render("input.ll", text, false).is_empty()) {
        Some(error) => Err(Violation::new(
            &format!("the error `{error}` shows as nothing"),
            String::from_utf8_lossy(text),
        )),
        None => Ok(()),
    }
}
