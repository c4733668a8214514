use ir::{Clash, Importer};

use super::*;

#[test]
fn compacting_keeps_all_that_is_used() {
    let original = module(EVERYTHING);
    let compacted = ir::compact(&original);
    ir::verify(&compacted).unwrap();
    // Types are defined in the order of their first uses, and attributes sorted by their ids.
    let words = |module: &Module| {
        let mut words: Vec<String> =
            ir::print(module).split_whitespace().map(str::to_owned).collect();
        words.sort();
        words
    };
    assert_eq!(words(&compacted), words(&original));
}

#[test]
fn compacting_drops_the_rest() {
    let text = "%unused = type { i8 }\n$unused = comdat any\ndeclare void @f()";
    assert_eq!(ir::print(&ir::compact(&module(text))), "declare void @f()\n");
}

fn case(field: &str, attribute: &str) -> Module {
    module(&format!(
        "%t = type {{ {field} }}\n@g = global %t zeroinitializer\n@unused = global i8 0\ndeclare void @sink(ptr) {attribute}
        define void @f() {{\n  call void @sink(ptr @g)\n  ret void\n}}"
    ))
}

fn add(batch: &mut Module, case: &Module, prefix: &str) -> Result<(), Clash> {
    let rename = |global, name: &bstr::BStr| {
        (!case.is_declaration(global)).then(|| format!("{prefix}{name}").into_bytes())
    };
    Importer::new(case, batch).import(case.find_global("f"), rename)
}

#[test]
fn cases_share_declarations_and_keep_their_types_apart() {
    let mut batch = Module::default();
    add(&mut batch, &case("i8", ""), "a.").unwrap();
    add(&mut batch, &case("i64", ""), "b.").unwrap();
    let batch = module(&ir::print(&batch));
    let names: Vec<_> = batch.globals().map(|global| batch.name_of(global).to_string()).collect();
    assert_eq!(names, ["a.g", "b.g", "sink", "a.f", "b.f"]);
    let sizes: Vec<_> = batch
        .variables
        .values()
        .map(|variable| batch.layout.alloc_size(&batch.ctx, variable.ty))
        .collect();
    assert_eq!(sizes, [Some(1), Some(8)]);
}

#[test]
fn a_declaration_with_other_attributes_is_a_clash_that_adds_nothing() {
    let (mut batch, other) = (Module::default(), case("i8", "nounwind"));
    add(&mut batch, &case("i8", ""), "a.").unwrap();
    assert_eq!(add(&mut batch, &other, "b."), Err(Clash(other.find_global("sink").unwrap())));
    assert_eq!(batch.globals().count(), 3);
}
