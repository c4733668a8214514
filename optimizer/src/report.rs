//! What a pipeline tells about its work, and the handle through which a pass tells it.

use std::cell::RefCell;
use std::fmt;

use ir::{FuncId, InstId, Module};

use crate::{Fault, Options, Pass};

#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The passes that changed the module, each once, out of [`Pass::ALL`].
    pub fired: Vec<Pass>,
    /// The counters that are not zero, in the order that they were first counted.
    pub statistics: Vec<Statistic>,
    /// Empty unless the pipeline asked for remarks.
    pub remarks: Vec<Remark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Statistic {
    pub pass: Pass,
    /// What is counted, as a plural: "arguments replaced by constants".
    pub what: &'static str,
    pub count: usize,
    pub(crate) is_change: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub pass: Pass,
    /// Whether it tells of a change that was made, or of why one was refused.
    pub applied: bool,
    /// The name of the function that it is about; empty if it is about none.
    pub function: String,
    pub message: String,
    /// Of a leftover: the instruction that it is about, and the function that this calls.
    pub instruction: Option<String>,
    pub callee: Option<String>,
}

impl fmt::Display for Statistic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:>6} {} - {}", self.count, self.pass.name(), self.what)
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}: ", if self.applied { "applied" } else { "refused" }, self.pass.name())?;
        if !self.function.is_empty() {
            write!(f, "@{}: ", self.function.escape_debug())?;
        }
        f.write_str(&self.message)
    }
}

/// One pass's view of the running pipeline.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub(crate) options: &'a Options,
    pub(crate) pass: Pass,
    pub(crate) fault: Option<&'static Fault>,
    pub(crate) wants_remarks: bool,
    /// The code was optimized already, so a call is not to be wrapped or versioned twice.
    pub(crate) wants_leftovers: bool,
    pub(crate) report: &'a RefCell<Report>,
}

impl Run<'_> {
    /// The same run, with what it reports put down to another pass.
    pub(crate) fn as_pass(self, pass: Pass) -> Self {
        Self { pass, ..self }
    }

    pub(crate) fn planted(self, fault: &'static Fault) -> bool {
        self.fault.is_some_and(|planted| std::ptr::eq(planted, fault))
    }

    /// Counts changes to the module. Any such count above zero means that the pass fired.
    pub(crate) fn changed(self, what: &'static str, count: usize) {
        self.add(what, count, true);
        let fired = &mut self.report.borrow_mut().fired;
        if count > 0 && !fired.contains(&self.pass) {
            fired.push(self.pass);
        }
    }

    /// Counts something that is no change.
    pub(crate) fn count(self, what: &'static str, count: usize) {
        self.add(what, count, false);
    }

    fn add(self, what: &'static str, count: usize, is_change: bool) {
        let statistics = &mut self.report.borrow_mut().statistics;
        match statistics.iter_mut().find(|old| old.pass == self.pass && old.what == what) {
            Some(old) => old.count += count,
            None if count > 0 => {
                statistics.push(Statistic { pass: self.pass, what, count, is_change })
            }
            None => {}
        }
    }

    /// Remarks on a change. `message` is called only if remarks are wanted.
    pub(crate) fn applied(
        self,
        module: &Module,
        function: impl Into<Option<FuncId>>,
        message: impl FnOnce() -> String,
    ) {
        self.remark(true, module, function.into(), message);
    }

    /// Names the instruction that the latest remark is about, if leftovers are wanted.
    pub(crate) fn at(self, module: &Module, site: impl FnOnce() -> Option<(FuncId, InstId)>) {
        if self.wants_leftovers
            && let Some((function, inst)) = site()
            && let Some(remark) = self.report.borrow_mut().remarks.last_mut()
        {
            let callee = module.callee(&module.functions[function][inst]);
            remark.instruction = Some(ir::print_inst(module, function, inst));
            remark.callee = callee.map(|callee| module.name_of(callee).to_string());
        }
    }

    /// Remarks on why a candidate was left alone.
    pub(crate) fn refused(
        self,
        module: &Module,
        function: impl Into<Option<FuncId>>,
        message: impl FnOnce() -> String,
    ) {
        self.remark(false, module, function.into(), message);
    }

    fn remark(
        self,
        applied: bool,
        module: &Module,
        function: Option<FuncId>,
        message: impl FnOnce() -> String,
    ) {
        if self.wants_remarks {
            let function = function.map(|id| module.name_of(id).to_string()).unwrap_or_default();
            let remark = Remark {
                pass: self.pass,
                applied,
                function,
                message: message(),
                instruction: None,
                callee: None,
            };
            self.report.borrow_mut().remarks.push(remark);
        }
    }
}
