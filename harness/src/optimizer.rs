//! The optimizer under test: the reference passes, or any command.

use std::fmt;

use ir::{Dialect, Module};
use optimizer::{Pass, Pipeline};

use crate::text::{self, Invalid};
use crate::{Error, External, panics};

#[derive(Clone, Debug)]
pub enum Optimizer {
    Reference(Pipeline),
    External(External),
}

/// A valid module that came out of an optimizer.
#[derive(Clone, Debug)]
pub struct Optimized {
    pub module: Module,
    /// The text as an external optimizer wrote it.
    pub text: Option<Vec<u8>>,
    /// The reference passes that changed something.
    pub fired: Vec<Pass>,
}

/// An optimizer's failure to give a valid module for a valid one: a counterexample in itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breakage {
    pub kind: BreakageKind,
    /// One line, without names, numbers or addresses, that is the same for the same fault.
    pub cause: String,
    /// The optimizer's or the verifier's own words.
    pub detail: String,
    /// The invalid output, if there was any.
    pub output: Option<Vec<u8>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BreakageKind {
    /// It failed, hung, flooded its output or wrote nothing.
    Crash,
    InvalidIr,
}

impl BreakageKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::InvalidIr => "invalid-ir",
        }
    }
}

impl Breakage {
    pub(crate) fn crash(cause: &str, detail: impl Into<String>) -> Self {
        Self {
            kind: BreakageKind::Crash,
            cause: generalize(cause),
            detail: detail.into(),
            output: None,
        }
    }

    /// The report as `check --json` prints it.
    pub fn json(&self) -> serde_json::Value {
        let kind = self.kind.name();
        let witness = serde_json::json!({"kind": kind, "signature": format!("{kind}: {}", self.cause), "detail": self.detail});
        serde_json::json!({"version": 1, "verdict": "counterexample", "witness": witness})
    }

    fn invalid(invalid: Invalid) -> Self {
        let (cause, detail) = (generalize(invalid.errors[0].message()), invalid.render(false));
        Self { kind: BreakageKind::InvalidIr, cause, detail, output: Some(invalid.text) }
    }
}

impl Optimized {
    /// Reads an optimizer's output, and judges it by the rules of the optimizer's own release.
    pub fn from_text(output: Vec<u8>, dialect: Dialect) -> Result<Self, Breakage> {
        let (text, module) = text::parse("after.ll", output, dialect).map_err(Breakage::invalid)?;
        Ok(Self { module, text: Some(text), fired: Vec::new() })
    }
}

impl fmt::Display for Breakage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let what = match self.kind {
            BreakageKind::Crash => "the optimizer failed",
            BreakageKind::InvalidIr => "the optimizer made invalid IR",
        };
        write!(f, "{what}: {}", self.cause)?;
        self.detail.lines().try_for_each(|line| write!(f, "\n  {line}"))
    }
}

/// A message's first line without what varies between occurrences of one fault: IR names, numbers and quotations.
pub(crate) fn generalize(message: &str) -> String {
    let mut quoting = false;
    let words = message.lines().next().unwrap_or("").split_whitespace().filter_map(|word| {
        let was_quoting = quoting;
        quoting ^= word.matches('`').count() % 2 == 1;
        let varies =
            word.contains(['%', '@', '`', '/']) || word.contains(|c: char| c.is_ascii_digit());
        (!was_quoting).then_some(if varies { "_" } else { word })
    });
    words.collect::<Vec<_>>().join(" ").chars().filter(|c| !c.is_control()).take(160).collect()
}

impl Optimizer {
    /// Optimizes a module that verifies. An external optimizer gets `text`, the clean text that
    /// the module was read from, if there is one and the optimizer can read it.
    ///
    /// The outer error says that nothing was learnt about the optimizer.
    pub fn optimize(
        &self,
        source: &Module,
        text: Option<&[u8]>,
    ) -> Result<Result<Optimized, Breakage>, Error> {
        match self {
            Self::Reference(pipeline) => Ok(run_reference(pipeline, source)),
            Self::External(external) => external.optimize(source, text),
        }
    }

    /// The dialect that its inputs are written in.
    pub fn dialect(&self) -> Dialect {
        match self {
            Self::Reference(_) => Dialect::LATEST,
            Self::External(external) => external.dialect(),
        }
    }

    /// The module as text that this optimizer reads.
    pub fn print(&self, module: &Module) -> Result<String, Error> {
        print_for(module, self.dialect())
    }

    /// The words that select this optimizer on our own command line, not quoted.
    pub fn words(&self) -> Vec<String> {
        match self {
            Self::Reference(pipeline) => pipeline.words(),
            Self::External(external) => external.words(),
        }
    }
}

pub(crate) fn print_for(module: &Module, dialect: Dialect) -> Result<String, Error> {
    ir::print_for(module, dialect).map_err(|error| Error::Dialect {
        release: dialect.release(),
        message: error.message().to_owned(),
    })
}

fn run_reference(pipeline: &Pipeline, source: &Module) -> Result<Optimized, Breakage> {
    let mut module = source.clone();
    let report = panics::catch(|| pipeline.run(&mut module))
        .map_err(|message| Breakage::crash(&message, message.clone()))?;
    let Err(errors) = ir::verify(&module) else {
        return Ok(Optimized { module, text: None, fired: report.fired });
    };
    // The errors' places are in the source's text. Reading the output again gives places in it.
    let output = ir::print(&module).into_bytes();
    let message = errors[0].message();
    let detail = Optimized::from_text(output.clone(), Dialect::LATEST)
        .err()
        .map_or(message.to_owned(), |placed| placed.detail);
    Err(Breakage {
        kind: BreakageKind::InvalidIr,
        cause: generalize(message),
        detail,
        output: Some(output),
    })
}
