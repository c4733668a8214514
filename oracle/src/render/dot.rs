//! The control-flow graphs of both modules, in Graphviz's language.

use std::fmt::{Result, Write};

use ir::{EntityRef, FuncId, Module};

use crate::pair::interface::{SOURCE, TARGET};
use crate::pair::names::{block_name, symbol_of};
use crate::report::{Edge, Witness};

const SIDES: [(&str, &str); 2] = [("source", "blue"), ("target", "red")];
/// Larger functions are drawn without their instructions, which no layout could show.
const MOST_INSTRUCTIONS: usize = 500;

/// With a witness, the functions that it ran; otherwise all.
pub(super) fn dot(modules: [&Module; 2], witness: Option<&Witness>) -> String {
    let mut out = String::from("digraph optwitness {\n  node [shape=box, fontname=monospace];\n");
    for side in [SOURCE, TARGET] {
        let path =
            witness.map_or(&[][..], |witness| &[&witness.source, &witness.target][side].path);
        for (function, body) in modules[side].functions.iter() {
            if !body.is_declaration()
                && (path.is_empty() || path.binary_search(&(function, None)).is_ok())
            {
                graph(&mut out, modules[side], side, function, path).expect("writing to a string");
            }
        }
    }
    out + "}\n"
}

fn graph(
    out: &mut String,
    module: &Module,
    side: usize,
    function: FuncId,
    path: &[Edge],
) -> Result {
    let ((name, colour), body) = (SIDES[side], &module.functions[function]);
    let prefix = format!("{name}_{}", function.index());
    let marked = format!("color={colour}, penwidth=3");
    let taken = |from| path.binary_search(&(function, from)).is_ok();
    writeln!(out, "  subgraph cluster_{prefix} {{")?;
    writeln!(out, "    label=\"{name} @{}\";", label(&symbol_of(module, function.into())))?;
    let mut visited = vec![false; body.blocks.len()];
    visited[body.layout[0].index()] = taken(None);
    for &block in &body.layout {
        for (&to, successor) in body.successors(block).iter().zip(0..) {
            let taken = taken(body.terminator(block).map(|inst| (inst, successor)));
            visited[to.index()] |= taken;
            writeln!(
                out,
                "    {prefix}_{} -> {prefix}_{} [{}];",
                block.index(),
                to.index(),
                if taken { &marked } else { "" }
            )?;
        }
    }
    let in_full = body.instruction_count() <= MOST_INSTRUCTIONS;
    for &block in &body.layout {
        let mut text = String::new();
        if in_full || body[block].name.is_some() {
            text = label(&block_name(module, function, block)) + ":\\l";
        }
        for &inst in body[block].insts.iter().filter(|_| in_full) {
            write!(text, "  {}\\l", label(ir::print_inst(module, function, inst).trim()))?;
        }
        writeln!(
            out,
            "    {prefix}_{} [label=\"{text}\" {}];",
            block.index(),
            if visited[block.index()] { &marked } else { "" }
        )?;
    }
    writeln!(out, "  }}")
}

/// Escapes text so that, between quotes, it is shown and not interpreted.
fn label(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\l")
}
