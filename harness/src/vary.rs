//! Writes a module as front ends do, to test an optimizer's own reader. The meaning stays the same.
//!
//! Names and attributes are part of a module, so a campaign gives them to each case. Comments are
//! not, so they are added to whatever text the optimizer gets.

use ir::{Attr, Module, TypeId};
use xxhash_rust::xxh3::xxh3_64;

/// Names to take in turn; the printer numbers those that repeat, and those that are empty.
struct Style {
    params: &'static [&'static str],
    blocks: &'static [&'static str],
    values: &'static [&'static str],
}

const STYLES: [Style; 4] = [
    // Clang.
    Style {
        params: &["x", "len", "agg.result", "this"],
        blocks: &["entry", "if.then", "for.cond", "if.end", "while.body.lr.ph", "._crit_edge"],
        values: &["call", "x.addr", "add", "arrayidx", "retval.0", ".pre", "cmp.not.i"],
    },
    // rustc.
    Style {
        params: &["self", "_0", "data.0", ""],
        blocks: &["start", "bb", "_ZN4core3ptr13drop_in_place$LT$T$GT$17h5E.exit", "panic"],
        values: &["_", "", "self.sroa.0.0.copyload", "_4.i.i", ""],
    },
    // Clang without names.
    Style { params: &[""], blocks: &[""], values: &[""] },
    // Front ends that pass their users' words on.
    Style {
        params: &["x::Int64", "#self#", "i32"],
        blocks: &["top", "loop body", "label", "else;end"],
        values: &["ptr", "a-b", "$tmp", "add", "größe", "0x", "a, b"],
    },
];

const ATTRIBUTES: [[&str; 2]; 2] = [["frame-pointer", "all"], ["stack-protector-buffer-size", "8"]];

/// Renames all that is local to a function, and gives each definition an attribute group.
pub(crate) fn names_and_attributes(module: &mut Module, number: u64) {
    // A shard gets every n-th number, and must still meet every style.
    let style = &STYLES[xxh3_64(&number.to_le_bytes()) as usize % STYLES.len()];
    for id in module.functions.ids().collect::<Vec<_>>() {
        let (function, ctx) = (&mut module.functions[id], &mut module.ctx);
        if function.is_declaration() {
            continue;
        }
        for [key, value] in ATTRIBUTES {
            if ctx.string_attr(function.attrs.function, key).is_none() {
                let attr = Attr::String(ctx.intern_name(key), ctx.intern_name(value));
                function.attrs.function = ctx.with_attr(function.attrs.function, attr);
            }
        }
        let mut name = |names: &[&str], index: usize| {
            Some(names[index % names.len()])
                .filter(|name| !name.is_empty())
                .map(|name| ctx.intern_name(name))
        };
        for (index, param) in function.params.iter_mut().enumerate() {
            param.name = name(style.params, index);
        }
        for (index, &block) in function.layout.iter().enumerate() {
            function.blocks[block].name = name(style.blocks, index);
        }
        let results: Vec<_> =
            function.inst_ids().filter(|&inst| function[inst].ty != TypeId::VOID).collect();
        for (index, inst) in results.into_iter().enumerate() {
            function[inst].name = name(style.values, index);
        }
    }
}

const HEADER: &[u8] = b"; ModuleID = 'case.c'\n";

/// The comment that goes before a line with this word, and the one that goes after it.
const COMMENTS: [(&str, &str, &str); 5] = [
    ("define", "; core::ptr::drop_in_place<{{closure}}>\n; Function Attrs: uwtable\n", ""),
    ("declare", "; Function Attrs: nocallback nofree\n", ""),
    ("call", "; call <T as core::fmt::Debug>::fmt\n", ""),
    ("load", "", " ; %x = *p"),
    ("ret", "", "\t; \"end }"),
];

/// The comments depend on each line alone, so that they last through a reduction.
pub(crate) fn commented(text: &[u8]) -> Vec<u8> {
    if text.starts_with(HEADER) {
        return text.to_vec();
    }
    let (mut out, mut in_string) = (HEADER.to_vec(), false);
    for line in text.trim_ascii_end().split(|&byte| byte == b'\n') {
        let starts_in_string = in_string;
        for &byte in line {
            match byte {
                b'"' => in_string = !in_string,
                b';' if !in_string => break,
                _ => {}
            }
        }
        let has = |word: &str| line.split(|&byte| byte == b' ').any(|own| own == word.as_bytes());
        let comment =
            COMMENTS.iter().find(|comment| !starts_in_string && !in_string && has(comment.0));
        let (before, after) = comment.map_or(("", ""), |comment| (comment.1, comment.2));
        out.extend([before.as_bytes(), line, after.as_bytes(), b"\n"].concat());
    }
    out
}
