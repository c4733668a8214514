//! The limit on what clones may add, which only modules too long for a file test can reach.

use optwitness_optimizer::{Pass, Pipeline};

/// The clones made of a function of `size` instructions that is called with 30 different constants.
fn clones(size: usize, growth: u32) -> usize {
    let stores = "  store volatile i8 %k, ptr @port\n".repeat(size - 1);
    let calls: String = (0..30).map(|k| format!("  call void @send(i8 {k})\n")).collect();
    let text = format!(
        "@port = global i8 0
define void @send(i8 %k) {{\n{stores}  ret void\n}}
define void @entry() {{\n{calls}  ret void\n}}\n"
    );
    let mut module = ir::read(text.as_bytes()).unwrap();
    let mut pipeline =
        Pipeline { passes: vec![Pass::FunctionSpecialization], ..Pipeline::default() };
    let growth = format!("-funcspec-max-codesize-growth={growth}");
    for flag in ["-force-specialization", "-funcspec-max-clones=30", &growth] {
        pipeline.options.set(flag).unwrap();
    }
    pipeline.run(&mut module);
    module.functions.ids().count() - 2
}

#[test]
fn a_small_module_may_gain_a_thousand_instructions() {
    assert_eq!(clones(100, 1), 10);
    assert_eq!(clones(101, 1), 9);
}

#[test]
fn a_large_module_may_gain_a_multiple_of_its_size() {
    assert_eq!(clones(1000, 1), 1);
    assert_eq!(clones(1000, 4), 4);
}
