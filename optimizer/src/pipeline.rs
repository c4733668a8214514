//! A list of passes with their flags.

use std::cell::RefCell;

use ir::Module;

use crate::report::Run;
use crate::{Fault, Options, Pass, Report, UsageError};
use crate::{ipconstprop, ipsccp, memop, shrinkwrap, specialization};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pipeline {
    pub passes: Vec<Pass>,
    pub options: Options,
    pub fault: Option<&'static Fault>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Optimize,
    Explain,
    Leftovers,
}

impl Pipeline {
    /// From a comma-separated list of passes, flags as `opt` spells them, and the name of a fault.
    pub fn parse(
        passes: &str,
        flags: &[impl AsRef<str>],
        fault: Option<&str>,
    ) -> Result<Self, UsageError> {
        let (passes, mut options) = (Pass::parse_list(passes)?, Options::default());
        flags.iter().try_for_each(|flag| options.set(flag.as_ref()))?;
        Ok(Self { passes, options, fault: fault.map(Fault::named).transpose()? })
    }

    /// Optimizes a module that verifies.
    pub fn run(&self, module: &mut Module) -> Report {
        self.run_passes(module, Purpose::Optimize)
    }

    /// As [`Pipeline::run`], and also says what each pass did and refused to do.
    pub fn run_with_remarks(&self, module: &mut Module) -> Report {
        self.run_passes(module, Purpose::Explain)
    }

    /// The changes that the passes would still make to another optimizer's output: what it missed.
    pub fn leftovers(&self, optimized: &Module) -> Report {
        let mut report = self.run_passes(&mut optimized.clone(), Purpose::Leftovers);
        report.remarks.retain(|remark| remark.applied);
        report.statistics.retain(|statistic| statistic.is_change);
        report
    }

    fn run_passes(&self, module: &mut Module, purpose: Purpose) -> Report {
        let (wants_remarks, wants_leftovers) =
            (purpose != Purpose::Optimize, purpose == Purpose::Leftovers);
        let report = RefCell::default();
        for &pass in &self.passes {
            let run = Run {
                options: &self.options,
                pass,
                fault: self.fault,
                wants_remarks,
                wants_leftovers,
                report: &report,
            };
            match pass {
                Pass::IpConstProp => ipconstprop::run(module, run),
                Pass::Ipsccp => ipsccp::run(module, run, true),
                Pass::IpsccpOnly => ipsccp::run(module, run.as_pass(Pass::Ipsccp), false),
                Pass::FunctionSpecialization => specialization::run(module, run),
                Pass::PgoMemOpOpt => memop::run(module, run),
                Pass::LibcallsShrinkwrap => shrinkwrap::run(module, run),
            }
        }
        report.into_inner()
    }

    /// Takes over what `chosen` names: its passes if it has any, its flags, and its fault.
    pub fn override_with(&mut self, chosen: &Self) {
        if !chosen.passes.is_empty() {
            self.passes.clone_from(&chosen.passes);
        }
        for flag in chosen.options.words() {
            self.options.set(flag).expect("the flag was accepted before");
        }
        self.fault = chosen.fault;
    }

    /// The words of a command line that ask for this pipeline, not quoted.
    pub fn words(&self) -> Vec<String> {
        let passes: Vec<_> = self.passes.iter().map(|pass| pass.spelling()).collect();
        let mut words = vec![format!(
            "--passes={}",
            if passes.is_empty() { "verify".into() } else { passes.join(",") }
        )];
        words.extend_from_slice(self.options.words());
        words.extend(self.fault.map(|fault| format!("--inject={}", fault.name)));
        words
    }
}
