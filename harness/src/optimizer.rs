//! The optimizer under test: the reference passes, or any command.

use std::time::Duration;

use ir::{Dialect, Module};
use optimizer::{Pass, Pipeline};

use crate::breakage::generalize;
use crate::finding::AFTER;
use crate::{Breakage, BreakageKind, Error, External, panics, text};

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

impl Optimized {
    /// Reads an optimizer's output, and judges it by the rules of the optimizer's own release.
    /// Where that is not known, what any release accepts is valid.
    pub(crate) fn from_text(output: Vec<u8>, dialect: Option<Dialect>) -> Result<Self, Breakage> {
        let (text, module) =
            text::parse_to_check(AFTER, output, dialect).map_err(Breakage::invalid)?;
        Ok(Self { module, text: Some(text), fired: Vec::new() })
    }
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

    /// How long it may take on one module.
    pub fn timeout(&self) -> Duration {
        match self {
            Self::Reference(_) => External::DEFAULT_TIMEOUT,
            Self::External(external) => external.timeout(),
        }
    }

    /// As [`Optimizer::optimize`], but a command that is still running after `time` has not hung.
    pub(crate) fn optimize_within(
        &self,
        time: Option<Duration>,
        source: &Module,
        text: Option<&[u8]>,
    ) -> Result<Result<Optimized, Breakage>, Error> {
        match (self, time) {
            (Self::External(external), Some(time)) if time < external.timeout() => {
                match external.with_timeout(time).optimize(source, text)? {
                    Err(breakage) if breakage.cause == External::HANGS => {
                        Err(Error::Unfinished("the time ran out while the optimizer was running"))
                    }
                    made => Ok(made),
                }
            }
            _ => self.optimize(source, text),
        }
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

pub(crate) fn run_reference(pipeline: &Pipeline, source: &Module) -> Result<Optimized, Breakage> {
    log::debug!("running the reference optimizer: {}", pipeline.words().join(" "));
    let mut module = source.clone();
    let report = panics::catch(|| pipeline.run(&mut module))
        .map_err(|message| Breakage::crash(&message, message.clone()))?;
    // The passes are not to blame for what only an older release allows in their input.
    let verified = ir::verify(&module).or_else(|errors| match ir::verify(source) {
        Ok(()) => Err(errors),
        Err(_) => ir::verify_for(&module, Dialect::OLDEST),
    });
    let Err(errors) = verified else {
        return Ok(Optimized { module, text: None, fired: report.fired });
    };
    // The errors' places are in the source's text. Reading the output again gives places in it.
    let output = ir::print(&module).into_bytes();
    let message = errors[0].message();
    let detail = Optimized::from_text(output.clone(), Some(Dialect::LATEST))
        .err()
        .map_or(message.to_owned(), |placed| placed.detail);
    Err(Breakage {
        kind: BreakageKind::InvalidIr,
        cause: generalize(message),
        site: None,
        detail,
        output: Some(output),
    })
}
