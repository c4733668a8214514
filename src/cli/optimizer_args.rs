//! The arguments that choose the optimizer under test.

use std::path::Path;
use std::time::Duration;

use harness::finding::Record;
use harness::{External, Optimizer};
use ir::Dialect;
use optimizer::{Fault, Pass, Pipeline};

use super::pass_flags::PassFlags;
use super::{Error, artifact, values};

/// The reference passes to run.
#[derive(clap::Args)]
#[group(skip)]
pub struct PipelineArgs {
    /// Reference passes, comma-separated: ipconstprop, ipsccp, function-specialization, pgo-memop-opt,
    /// libcalls-shrinkwrap
    #[arg(short = 'p', long, value_name = "P")]
    passes: Vec<String>,

    /// Plant a fault in the reference passes; `optwitness faults` lists them
    #[arg(long, value_name = "FAULT")]
    inject: Option<String>,

    #[command(flatten)]
    flags: PassFlags,
}

impl PipelineArgs {
    pub fn names_passes(&self) -> bool {
        !self.passes.is_empty()
    }

    /// Whether a flag or a fault was given, which only the reference passes could obey.
    fn tunes_passes(&self) -> bool {
        self.inject.is_some() || !self.flags.0.words().is_empty()
    }

    pub fn pipeline(&self) -> Result<Pipeline, Error> {
        let passes = self
            .passes
            .iter()
            .map(|list| Pass::parse_list(list))
            .collect::<Result<Vec<_>, _>>()?
            .concat();
        Ok(Pipeline {
            passes,
            options: self.flags.0.clone(),
            fault: self.inject.as_deref().map(Fault::named).transpose()?,
        })
    }
}

/// The reference passes, or a command.
#[derive(clap::Args)]
#[group(skip)]
pub struct OptimizerArgs {
    #[command(flatten)]
    pub reference: PipelineArgs,

    /// An optimizer to test: a command that reads a module on stdin and writes one to stdout, or names {in} and {out}
    #[arg(long, value_name = "CMD")]
    against: Option<String>,

    /// Write IR that this release of LLVM reads, 11 to 22 [default: that of the command's opt, else 22]
    #[arg(long, value_name = "N", value_parser = values::dialect)]
    pub llvm: Option<Dialect>,

    /// How long the command may take on one module before it counts as hung [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    pub timeout: Option<Duration>,
    /// The command declines a module by exiting with this status, which is no finding
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    skip_status: Option<u8>,
    /// Test the command's reader: add comments to its input, and to a campaign's cases also the names and
    /// attribute groups of front ends
    #[arg(long, requires = "against")]
    vary_text: bool,
}

impl OptimizerArgs {
    pub fn timeout(&self) -> Duration {
        self.timeout.unwrap_or(External::DEFAULT_TIMEOUT)
    }

    /// The optimizer that a finding was made with, under `--llvm` and `--timeout` if they were given.
    /// A command that is gone is an error, lest it look like one that still crashes.
    pub fn recorded(&self, record: &Record) -> Result<Optimizer, harness::Error> {
        let recorded = record.optimizer()?;
        let Optimizer::External(old) = &recorded else { return Ok(recorded) };
        let external = External::new(
            old.command(),
            self.llvm.or(Some(old.dialect())),
            self.timeout.unwrap_or(old.timeout()),
        )?
        .skipping(self.skip_status.or(old.skip_status()))
        .varying_text(old.varies_text());
        external.probe()?;
        Ok(Optimizer::External(external))
    }

    /// The command of `--against`, for the name of its `opt`.
    pub fn unprobed(&self) -> Result<Option<Optimizer>, Error> {
        let external =
            self.against.as_ref().map(|command| External::new(command, self.llvm, self.timeout()));
        Ok(external.transpose()?.map(Optimizer::External))
    }

    /// The command of `--against`, once it has shown that it works on a trivial module.
    pub fn external(&self) -> Result<Option<External>, Error> {
        let Some(command) = &self.against else { return Ok(None) };
        if self.reference.tunes_passes() {
            return Err(Error::new(
                "--inject and the passes' flags are for the reference passes; put flags for --against inside its command",
            ));
        }
        let external = External::new(command, self.llvm, self.timeout())?
            .skipping(self.skip_status)
            .varying_text(self.vary_text);
        external.probe()?;
        Ok(Some(external))
    }

    /// As [`OptimizerArgs::optimizer`], but a fuzzer's artifact brings the passes and flags that it failed with.
    pub fn optimizer_for(&self, file: &Path) -> Result<Option<Optimizer>, Error> {
        match artifact::case(file)? {
            Some(mut case) if self.against.is_none() => {
                case.pipeline.override_with(&self.reference.pipeline()?);
                Ok(Some(Optimizer::Reference(case.pipeline)))
            }
            _ => self.optimizer(),
        }
    }

    /// The optimizer that `--passes` or `--against` names, if either was given.
    pub fn optimizer(&self) -> Result<Option<Optimizer>, Error> {
        match (self.reference.names_passes(), self.against.is_some()) {
            (true, true) => Err(Error::new("give either --passes or --against, not both")),
            (true, false) => Ok(Some(Optimizer::Reference(self.reference.pipeline()?))),
            (false, false) if self.reference.tunes_passes() => {
                Err(Error::new("--inject and the passes' flags need --passes"))
            }
            (false, _) => Ok(self.external()?.map(Optimizer::External)),
        }
    }
}
