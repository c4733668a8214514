//! Mutants are valid, and differ.

use arbitrary::Unstructured;
use ir::{Dialect, Module};
use optwitness_generator::{Config, Edition, bytes_from_seed, from_seed, mutate, mutate_for};

use crate::assert_valid;

/// Full of things that a careless mutation would break.
const DELICATE: &str = r#"
$group = comdat any
@common = common global i32 0
@grouped = linkonce_odr global i32 1, comdat($group)
@hidden = hidden global [2 x i8] c"ab"
@llvm.used = appending global [1 x ptr] [ptr @hidden], section "llvm.metadata"

declare i32 @llvm.ctlz.i32(i32, i1 immarg)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1 immarg)

define i32 @fixed(i32 %x) noinline optnone {
  switch i32 %x, label %join [ i32 1, label %join
                               i32 2, label %join ]
join:
  %p = phi i32 [ 7, %0 ], [ 7, %0 ], [ 7, %0 ]
  %z = call i32 @llvm.ctlz.i32(i32 %p, i1 false)
  ret i32 %z
}

define i32 @forward(i32 %x) {
  %r = musttail call i32 @fixed(i32 3)
  ret i32 %r
}

define void @clear(ptr writable writeonly %p, i64 %n) hot {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  %r = call i32 @forward(i32 1)
  ret void
}
"#;

/// Mutates again and again, and returns how many of the rounds changed the text.
fn evolve(mut module: Module, seed: u64, rounds: u64) -> u64 {
    let mut changes = 0;
    for round in 0..rounds {
        let before = ir::print(&module);
        mutate(
            &mut module,
            &mut Unstructured::new(&bytes_from_seed(seed * rounds + round, Edition::Presets)),
        );
        assert_valid(&module, &format!("round {round} of seed {seed}"));
        changes += u64::from(ir::print(&module) != before);
    }
    changes
}

#[test]
fn generated_modules_stay_valid() {
    let changes: u64 = (0..150)
        .map(|seed| evolve(from_seed(seed, Edition::Presets, &Config::default()).module, seed, 10))
        .sum();
    assert!(changes > 1400, "only {changes} of 1500 rounds changed anything");
}

#[test]
fn delicate_modules_stay_valid() {
    let module = ir::read(DELICATE.as_bytes()).unwrap();
    let changes: u64 = (0..100).map(|seed| evolve(module.clone(), seed, 20)).sum();
    assert!(changes > 1800, "only {changes} of 2000 rounds changed anything");
}

#[test]
fn mutants_keep_to_their_release() {
    let dialect = Dialect::OLDEST;
    for seed in 0..300 {
        let mut module =
            from_seed(seed, Edition::Presets, &Config { llvm: 11, ..Config::default() }).module;
        mutate_for(
            &mut module,
            &mut Unstructured::new(&bytes_from_seed(seed, Edition::Presets)),
            11,
        );
        ir::print_for(&module, dialect).unwrap_or_else(|error| panic!("seed {seed}: {error:?}"));
    }
}

#[test]
fn nothing_changes_without_input_or_without_a_place() {
    let mut module = ir::read(DELICATE.as_bytes()).unwrap();
    let before = ir::print(&module);
    mutate(&mut module, &mut Unstructured::new(&[]));
    assert_eq!(ir::print(&module), before);
    assert_eq!(evolve(Module::default(), 0, 10), 0);
}
