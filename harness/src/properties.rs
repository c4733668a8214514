//! What the fuzz targets and the property tests assert. Each takes any bytes.

use std::fmt;
use std::sync::LazyLock;

use arbitrary::Unstructured;
use ir::Module;
use optimizer::{Fault, Pass, Pipeline};

use crate::{Case, Optimizer, Trial};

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
pub fn pipeline(bytes: &[u8], fault: Option<&'static Fault>) -> Result<(), Violation> {
    let mut case = Case::from_bytes(bytes);
    case.pipeline.fault = fault;
    valid(&case.source, "the generator")?;
    keeps_behaviour(&case)
}

/// The same for any module in text form, under all the passes. Other bytes hold trivially.
pub fn module(text: &[u8], fault: Option<&'static Fault>) -> Result<(), Violation> {
    let Some(source) = read_valid(text) else { return Ok(()) };
    let mut pipeline = Pipeline { passes: Pass::ALL.to_vec(), fault, ..Pipeline::default() };
    pipeline.options.set("force-specialization").expect("the flag exists");
    keeps_behaviour(&Case { source, pipeline, measured: false })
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

/// libFuzzer's custom mutator: replaces the module in `buffer[..size]` by a mutant, and returns its size.
/// What is no valid module is replaced by a generated one. A result that is too long changes nothing.
pub fn mutate_in_place(buffer: &mut [u8], size: usize, max_size: usize, seed: u64) -> usize {
    let bytes = generator::bytes_from_seed(seed);
    let given = read_valid(&buffer[..size]).filter(|module| module.instruction_count() > 0);
    let mut module =
        given.unwrap_or_else(|| Case::from_bytes(&bytes[..bytes.len().min(max_size / 8)]).source);
    generator::mutate(&mut module, &mut Unstructured::new(&bytes));
    let text = ir::print(&module);
    match buffer.get_mut(..text.len()).filter(|_| text.len() <= max_size) {
        Some(room) => {
            room.copy_from_slice(text.as_bytes());
            text.len()
        }
        None => size.min(max_size),
    }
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

fn keeps_behaviour(case: &Case) -> Result<(), Violation> {
    let optimizer = Optimizer::Reference(case.pipeline.clone());
    let trial = Trial::run(&optimizer, &case.source, None, &oracle::Options::campaign())
        .expect("the reference passes always start");
    trial.symptom().map_or(Ok(()), |_| {
        Err(Violation::new(&trial.describe(&case.source, None), format_args!("{case:?}")))
    })
}

fn valid(module: &Module, maker: &str) -> Result<(), Violation> {
    ir::verify(module).map_err(|errors| {
        Violation::new(&format!("{maker} made invalid IR: {}", errors[0]), ir::print(module))
    })
}

fn reprints(module: &Module) -> Result<(), Violation> {
    let text = ir::print(module);
    let again = ir::read(text.as_bytes()).map_err(|error| {
        Violation::new(&error.render("printed.ll", text.as_bytes(), false), &text)
    })?;
    valid(&again, "reading what was printed")?;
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
