//! The table of what is modelled, against LangRef, the interpreter and the manual.

use std::collections::BTreeSet;
use std::fs;

use ir::support::{Construct, Support, TABLE};

const LANGREF: &str = "/usr/share/doc/llvm-22-doc/html/_sources/LangRef.rst.txt";

fn word(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c));
    text[..end.unwrap_or(text.len())].trim_end_matches('.')
}

/// The words that follow `prefix` in a line.
fn after<'a>(line: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    line.split(prefix).skip(1).map(word).filter(|word| !word.is_empty())
}

fn names_in_langref(text: &str) -> Vec<(Construct, &str)> {
    let lines: Vec<_> = text.lines().collect();
    let (mut names, mut section) = (Vec::new(), "");
    for pair in lines.windows(3) {
        let [before, line, next] = *pair else { unreachable!() };
        let is_heading = next.starts_with("^^^^") || next.starts_with("\"\"\"\"");
        let is_term = before.is_empty() || before.starts_with(' ') || before.starts_with(".. _");
        if next.starts_with("----") {
            section = line;
        } else if is_heading && line.contains("ntrinsic") {
            // These two headings stand for several names each.
            let families = ["min", "experimental.vector.histogram"];
            let listed = after(line, "llvm.").filter(|name| !families.contains(name));
            names.extend(listed.map(|name| (Construct::Intrinsic, name)));
        } else if is_heading && line.ends_with("' Metadata") {
            names.extend(after(line, "'``").map(|name| (Construct::Metadata, name)));
        } else if section == "Operand Bundles" {
            let tags = after(line, "``\"").chain(after(line, "[\""));
            names.extend(tags.map(|tag| (Construct::Bundle, tag)));
        } else if is_term && (next.starts_with(' ') || next.is_empty()) {
            let construct = match section {
                "Fast-Math Flags" if line != "``fast``" => Construct::Flag,
                _ if !section.ends_with(" Attributes") => continue,
                "Call Site Attributes" if line.contains('-') => Construct::StringAttribute,
                _ if line.trim_start_matches('`').starts_with('"') => Construct::StringAttribute,
                _ => Construct::Attribute,
            };
            if line.starts_with(['`', '"']) && line.ends_with(['`', '"']) {
                names.push((construct, word(line.trim_start_matches(['`', '"']))));
            }
        }
    }
    names
}

#[test]
#[ignore = "needs LLVM 22's documentation"]
fn the_table_has_every_name_in_langref() {
    let text = fs::read_to_string(LANGREF).unwrap();
    let names = names_in_langref(&text);
    for (construct, least) in [
        (Construct::Attribute, 90),
        (Construct::StringAttribute, 12),
        (Construct::Flag, 7),
        (Construct::Metadata, 55),
        (Construct::Bundle, 10),
        (Construct::Intrinsic, 400),
    ] {
        let found = names.iter().filter(|name| name.0 == construct).count();
        assert!(found >= least, "only {found} names of the sort {construct:?} were read");
    }
    let is_wrong =
        |&&(construct, name): &&(Construct, &str)| match construct.listed(name.as_bytes()) {
            Some(support) => construct == Construct::Intrinsic && !runs_as_listed(name, support),
            None => true,
        };
    let wrong: BTreeSet<_> =
        names.iter().filter(is_wrong).map(|name| name.0.spell(name.1)).collect();
    assert!(wrong.is_empty(), "missing from the table, or in the wrong row: {wrong:?}");
}

fn runs_as_listed(name: &str, support: Support) -> bool {
    interpreter::runs_intrinsic(name) == (support <= Support::Audited)
}

#[test]
fn the_interpreter_runs_just_the_intrinsics_that_the_table_says() {
    for &(_, support, names) in TABLE.iter().filter(|row| row.0 == Construct::Intrinsic) {
        for name in names.split_whitespace().filter(|name| !name.contains('*')) {
            assert!(runs_as_listed(name, support), "llvm.{name} is listed as {support:?}");
        }
    }
}

/// `BLESS=1` writes the list.
#[test]
fn the_manual_lists_what_the_table_does_not_model() {
    let mut list = String::from("\n");
    for (degree, support) in [
        ("Modelled for unknown functions only", Support::Played),
        ("Tolerated", Support::Tolerated),
        ("Promises", Support::Promise),
        ("Changing meaning", Support::Unmodelled),
    ] {
        list += &format!("- **{degree}:**");
        let mut width = degree.len() + 7;
        for &(construct, _, names) in TABLE.iter().filter(|row| row.1 == support) {
            for name in names.split_whitespace() {
                let name = format!(" `{}`", construct.spell(name));
                if width + name.len() > 110 {
                    (list, width) = (list + "\n ", 1);
                }
                (list, width) = (list + &name, width + name.len());
            }
        }
        list += "\n";
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/semantics.md");
    let text = fs::read_to_string(path).unwrap();
    let (head, rest) = text.split_once("<!-- from the table -->").unwrap();
    let (listed, tail) = rest.split_once("<!-- end -->").unwrap();
    if std::env::var_os("BLESS").is_some() {
        fs::write(path, format!("{head}<!-- from the table -->{list}<!-- end -->{tail}")).unwrap();
    } else {
        assert_eq!(listed, list, "docs/semantics.md is out of date; BLESS=1 writes it");
    }
}
