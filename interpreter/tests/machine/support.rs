//! Runs a function `@f`, and gives its outcome as a line of text.

use ir::{FuncId, Module};
use optwitness_interpreter::{
    Callee, Cause, ForeignCall, Limits, Machine, Output, Probes, Run, Stop, Value, Word, World,
};

pub const LIMITS: Limits = Limits { fuel: 200_000, memory: 1 << 20, call_depth: 200, output: 1000 };

pub fn module(text: &str) -> Module {
    let module = ir::read(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}"));
    ir::verify(&module).unwrap_or_else(|errors| panic!("{}\n{text}", errors[0]));
    module
}

/// `@throw` unwinds, `@hang` never returns, and any other unknown function returns zeros.
#[derive(Default)]
pub struct Simple {
    pub output: Vec<u8>,
}

impl World for Simple {
    fn call(&mut self, machine: &mut Machine<'_>, call: &ForeignCall<'_>) -> Run<Value> {
        let Callee::Function(function) = call.callee else { panic!("no callback was made") };
        match &**machine.module().name_of(function) {
            b"throw" => Err(Stop::new(Cause::Unwind)),
            b"hang" => Err(Stop::new(Cause::Endless)),
            _ => Ok(machine.lanes(call.result)?.iter().map(|_| Word::bits(0)).collect()),
        }
    }

    fn output(&mut self, output: &Output<'_>) {
        self.output.extend_from_slice(output.bytes);
    }
}

pub fn entry(module: &Module) -> FuncId {
    module.find_function("f").expect("the test defines @f")
}

/// The output, then the result or the stop. A `?` follows an open result, a `~` one that depends on
/// listed choices, and ` (steered)` a run whose course was open.
pub fn describe(machine: &mut Machine<'_>, args: &[Value]) -> String {
    let (mut world, function) = (Simple::default(), entry(machine.module()));
    let ending = match machine.call(&mut world, function, args) {
        Ok(value) => {
            let mark = match value
                .iter()
                .fold(optwitness_interpreter::Taint::NONE, |all, word| all | word.taint)
            {
                taint if taint.is_open() => "?",
                taint if taint.is_none() => "",
                _ => "~",
            };
            machine.describe_value(machine.module().functions[function].result, &value) + mark
        }
        Err(stop) => stop.cause.to_string(),
    };
    let steered = if machine.steered().is_open() { " (steered)" } else { "" };
    format!("{}{ending}{steered}", String::from_utf8_lossy(&world.output))
}

/// A machine that takes no shortcut.
pub fn general(module: &Module) -> Machine<'_> {
    let mut machine = Machine::new(module, LIMITS);
    machine.set_probes(Probes { values: true, ..Probes::default() });
    machine
}

/// The outcome of a module, which must be the same after a reset and without the fast path.
#[track_caller]
pub fn outcome(text: &str) -> String {
    let module = module(text);
    let mut machine = Machine::new(&module, LIMITS);
    let first = describe(&mut machine, &[]);
    machine.reset();
    assert_eq!(describe(&mut machine, &[]), first, "after a reset:\n{text}");
    assert_eq!(describe(&mut general(&module), &[]), first, "without shortcuts:\n{text}");

    first
}

/// Checks rows of `type | body => outcome`, one to a line. `;` separates the body's instructions,
/// and `%r` is returned. An outcome that ends in `...` is a prefix; `UB: ` abbreviates its kind.
#[track_caller]
pub fn table(prelude: &str, rows: &str) {
    let mut failures = Vec::new();
    for row in rows.lines().map(str::trim).filter(|row| !row.is_empty() && !row.starts_with('#')) {
        let ((ty, body), expected) = (row.rsplit_once(" => "))
            .and_then(|(code, expected)| Some((code.split_once(" | ")?, expected)))
            .unwrap_or_else(|| panic!("a malformed row: {row}"));
        let body = body.replace("; ", "\n");
        let found = outcome(&format!("{prelude}\ndefine {ty} @f() {{\n{body}\nret {ty} %r\n}}"));
        let found = found.replace("undefined behaviour: ", "UB: ").replace('\n', "\\n");
        if !expected.strip_suffix("...").map_or(found == expected, |start| found.starts_with(start))
        {
            failures.push(format!("{row}\n    but found: {found}"));
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}
