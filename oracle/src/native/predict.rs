//! What a driver prints once it is linked with a module, according to the interpreter.

use std::collections::BTreeMap;

use interpreter::{ForeignCall, Limits, Machine, Output, Run, Stop, Stream, Value, World};
use ir::{Function, GlobalId, Linkage, Module};

use super::FUEL;

/// Links the driver's globals with `module`, by their text, and gives what the program prints.
pub(super) fn predict(module: &Module, driver: &BTreeMap<Vec<u8>, String>) -> Option<String> {
    let (mut module, mut additions, mut replaced) = (module.clone(), String::new(), Vec::new());
    for (name, text) in driver {
        let defines = !text.starts_with("declare") && !text.contains("= external");
        match module.find_global(name) {
            Some(_) if !defines => continue,
            Some(global) => {
                if let GlobalId::Function(id) = global {
                    let function = &mut module.functions[id];
                    *function = Function::new(
                        &module.ctx,
                        ir::Symbol::new(function.symbol.name?, Linkage::External),
                        function.signature,
                    );
                }
                replaced.push(ir::print_global(&module, global));
            }
            None => {}
        }
        additions += &format!("{text}\n");
    }
    let is_replaced = |line: &str| {
        let declares =
            |name: &String| line.starts_with("declare") && line.contains(&format!(" {name}("));
        replaced.iter().any(|name| declares(name) || line.starts_with(&format!("{name} = ")))
    };
    let text: String =
        ir::print(&module).split_inclusive('\n').filter(|line| !is_replaced(line)).collect();
    let linked = ir::read((text + &additions).as_bytes())
        .ok()
        .filter(|linked| ir::verify(linked).is_ok())?;

    let mut machine =
        Machine::new(&linked, Limits { fuel: FUEL, output: 1 << 16, ..Limits::default() });
    let mut terminal = Terminal { printed: Vec::new(), certain: true };
    machine.run_program(&mut terminal, linked.find_function("main")?, &[b"main"]).ok()?;
    (terminal.certain && machine.steered().is_none())
        .then(|| String::from_utf8_lossy(&terminal.printed).into_owned())
}

struct Terminal {
    printed: Vec<u8>,
    certain: bool,
}

impl World for Terminal {
    fn call(&mut self, _: &mut Machine<'_>, _: &ForeignCall<'_>) -> Run<Value> {
        Err(Stop::unsupported("a function that the driver does not define"))
    }

    fn output(&mut self, output: &Output<'_>) {
        self.certain &= output.taint.is_none();
        if output.stream == Stream::Stdout {
            self.printed.extend_from_slice(output.bytes);
        }
    }
}
