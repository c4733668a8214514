//! The world as a module of its own, so that a C compiler alone can show a difference.
//!
//! The driver acts out the source's trace as far as plain IR can, and prints the sort of
//! observation that differs. It is only handed out after it has been linked with each module and
//! interpreted, so whatever it leaves out can cost a driver, but never make a wrong one.

mod predict;
mod writer;

use ir::Module;

use predict::predict;
use writer::write_driver;

use crate::input::Input;
use crate::pair::interface::Interface;
use crate::pair::names::escape;
use crate::runner::{self, Outcome, PairRunner};

const FUEL: u64 = 1 << 26;

/// A module that, linked with the source or the target and the C library, runs a witness.
#[derive(Clone, Debug)]
pub struct Driver {
    pub module: Module,
    /// What the interpreter says that it prints with the source, and with the target.
    pub before: String,
    pub after: String,
}

/// A driver for `input`, if it makes both modules print different things whatever their choices.
pub fn native_driver(source: &Module, target: &Module, input: &Input) -> Option<Driver> {
    let mut machines = runner::machines([source, target]);
    let interface = Interface::new(&mut machines, &[]);
    let mut runner = PairRunner::new(machines, &interface);
    let Outcome::Differs(difference) = runner.run(input, FUEL) else { return None };
    let globals = write_driver(&runner, input, &difference)?;

    let [before, after] = [source, target].map(|module| predict(module, &globals));
    let text: String = globals.into_values().map(|line| line + "\n").collect();
    let module = ir::read((header(source) + &text).as_bytes())
        .ok()
        .filter(|module| ir::verify(module).is_ok())?;
    Some(Driver { module, before: before?, after: after? })
        .filter(|driver| driver.before != driver.after)
}

fn header(module: &Module) -> String {
    let triple =
        module.triple.map(|triple| format!("target triple = {}\n", quote(&module.ctx[triple])));
    let layout = Some(module.layout.text()).filter(|text| !text.is_empty());
    triple.unwrap_or_default()
        + &layout
            .map(|text| format!("target datalayout = {}\n", quote(text.as_bytes())))
            .unwrap_or_default()
}

fn quote(bytes: &[u8]) -> String {
    format!("\"{}\"", escape(bytes).replace('"', "\\22"))
}
