//! What each part of a campaign costs on generated cases: `cargo bench --bench parts`.

use divan::Bencher;
use divan::counter::ItemsCount;
use harness::Case;
use ir::Module;
use optimizer::{Pass, Pipeline};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const CASES: u64 = 200;

fn main() {
    divan::main();
}

fn case(seed: u64) -> Case {
    Case::from_bytes(&Case::bytes_from_seed(seed, None))
}

fn optimized(source: &Module, pipeline: &Pipeline) -> Module {
    let mut target = source.clone();
    pipeline.run(&mut target);
    target
}

/// Times `work` on what `prepare` makes of each case.
fn over_cases<I, O>(bencher: Bencher, prepare: impl Fn(Case) -> I, work: impl Fn(&I) -> O) {
    let inputs: Vec<_> = (0..CASES).map(case).map(prepare).collect();
    bencher
        .counter(ItemsCount::new(CASES))
        .bench_local(|| inputs.iter().for_each(|input| drop(divan::black_box(work(input)))));
}

#[divan::bench(sample_count = 10)]
fn generate(bencher: Bencher) {
    bencher
        .counter(ItemsCount::new(CASES))
        .bench(|| (0..CASES).for_each(|seed| drop(divan::black_box(case(seed)))));
}

#[divan::bench(sample_count = 10)]
fn print(bencher: Bencher) {
    over_cases(bencher, |case| case.source, ir::print);
}

#[divan::bench(sample_count = 10)]
fn read(bencher: Bencher) {
    over_cases(bencher, |case| ir::print(&case.source), |text| ir::read(text.as_bytes()));
}

#[divan::bench(sample_count = 10)]
fn verify(bencher: Bencher) {
    over_cases(bencher, |case| case.source, ir::verify);
}

#[divan::bench(sample_count = 10, args = Pass::ALL)]
fn optimize(bencher: Bencher, pass: Pass) {
    let pipeline = Pipeline { passes: vec![pass], ..Pipeline::default() };
    over_cases(bencher, |case| case.source, |source| optimized(source, &pipeline));
}

/// Runs a program twice, as source and as target.
#[divan::bench(sample_count = 10)]
fn interpret(bencher: Bencher) {
    let module = ir::read(include_bytes!("digits.ll")).expect("the program is valid");
    let mut options = oracle::Options::campaign();
    options.fuel = 1 << 30;
    let input = serde_json::from_str(r#"{"calls": [{"entry": "main", "program": true}]}"#)
        .expect("the input is valid");
    bencher.bench_local(|| {
        assert_eq!(oracle::replay(&module, &module, &input, &options).verdict.name(), "agree")
    });
}

#[divan::bench(sample_count = 10)]
fn check(bencher: Bencher) {
    let pair = |case: Case| (optimized(&case.source, &case.pipeline), case.source);
    over_cases(bencher, pair, |(target, source)| {
        oracle::check(source, target, &oracle::Options::campaign())
    });
}
