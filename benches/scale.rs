//! How time and memory grow with the size of a module, for several shapes.
//!
//! `cargo bench --bench scale [-- SHAPE]` prints, for each stage, the seconds at a million
//! instructions and their ratio to the seconds at a tenth of that. Linear growth is a ratio of 10.

use std::fmt::Write;
use std::time::{Duration, Instant};

use optimizer::{Pass, Pipeline};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const LARGE: usize = 1_000_000;
/// A stage is run again while its runs so far took less than this, so that short ones are not noise.
const ENOUGH: Duration = Duration::from_millis(500);

/// Writes a module of about this many instructions.
type Shape = fn(usize) -> String;

const SHAPES: &[(&str, Shape)] = &[
    ("many-functions", many_functions),
    ("huge-function", huge_function),
    ("loop-nest", loop_nest),
    ("wide-switch", wide_switch),
    ("call-chain", call_chain),
];

/// Work for libcalls-shrinkwrap and pgo-memop-opt, given `%x` and `%n`.
const CALLS: &str = "  call double @sqrt(double %x)\n  call void @llvm.memset.p0.i64(ptr @buffer, i8 0, i64 %n, i1 false), !prof !1\n";
const PRELUDE: &str = "@buffer = global [64 x i8] zeroinitializer
declare double @sqrt(double)
!0 = !{!\"function_entry_count\", i64 10000}
!1 = !{!\"VP\", i32 1, i64 10000, i64 8, i64 9000, i64 4, i64 100}
";
const ENTRY: &str = "define i64 @entry(double %x, i64 %n) !prof !0 {\nentry:\n";

/// `piece` for each number from 1 to `count`.
fn each(count: usize, piece: impl Fn(usize) -> String) -> String {
    (1..=count).map(piece).collect()
}

fn many_functions(size: usize) -> String {
    each(size / 10, |i| {
        format!(
            "define internal i64 @inner{i}(i64 %k, i64 %n, double %x) !prof !0 {{\n{CALLS}  %a = mul i64 %k, 3\n  %b = add i64 %a, %n\n  ret i64 %b\n}}
define i64 @outer{i}(i64 %n, double %x) {{\n  %a = call i64 @inner{i}(i64 {i}, i64 %n, double %x)
  %b = call i64 @inner{i}(i64 {i}, i64 %a, double %x)\n  %c = xor i64 %a, %b\n  %d = lshr i64 %c, 1\n  ret i64 %d\n}}\n"
        )
    })
}

fn huge_function(size: usize) -> String {
    let count = size / 8;
    let body = each(count, |i| {
        let (last, next) = (i - 1, i + 1);
        format!(
            "b{i}:\n  %c{i} = icmp ult i64 %v{last}, {i}\n  br i1 %c{i}, label %t{i}, label %j{i}\nt{i}:\n{CALLS}  %s{i} = add i64 %v{last}, 1
  br label %j{i}\nj{i}:\n  %v{i} = phi i64 [ %s{i}, %t{i} ], [ %n, %b{i} ]\n  br label %b{next}\n"
        )
    });
    format!(
        "{ENTRY}  %v0 = add i64 %n, 1\n  br label %b1\n{body}b{}:\n  ret i64 %v{count}\n}}\n",
        count + 1
    )
}

fn loop_nest(size: usize) -> String {
    let depth = size / 5;
    let headers = each(depth, |i| {
        format!(
            "h{i}:\n  %i{i} = phi i64 [ 0, %h{} ], [ %n{i}, %l{i} ]\n  br label %h{}\n",
            i - 1,
            i + 1
        )
    });
    let latches = each(depth, |up| {
        let i = depth + 1 - up;
        format!(
            "l{i}:\n  %n{i} = add i64 %i{i}, 1\n  %c{i} = icmp ult i64 %n{i}, 2\n  br i1 %c{i}, label %h{i}, label %l{}\n",
            i - 1
        )
    });
    format!(
        "{ENTRY}  br label %h0\nh0:\n  br label %h1\n{headers}h{}:\n{CALLS}  br label %l{depth}\n{latches}l0:\n  ret i64 %n1\n}}\n",
        depth + 1
    )
}

fn wide_switch(size: usize) -> String {
    let width = size / 2;
    let cases = each(width, |i| format!("    i64 {i}, label %c{i}\n"));
    let blocks = each(width, |i| format!("c{i}:\n  %v{i} = mul i64 %n, 3\n  br label %join\n"));
    let incoming = each(width, |i| format!(", [ %v{i}, %c{i} ]"));
    format!(
        "{ENTRY}{CALLS}  switch i64 %n, label %join [\n{cases}  ]\n{blocks}join:\n  %r = phi i64 [ 0, %entry ]{incoming}\n  ret i64 %r\n}}\n"
    )
}

/// Callees come first, the worst order for a pass that sweeps until nothing changes.
fn call_chain(size: usize) -> String {
    let length = size / 3;
    let links = each(length, |i| {
        format!(
            "define internal i64 @f{i}(i64 %k, i64 %n) {{\n  %m = xor i64 %n, %k\n  %r = call i64 @f{}(i64 %k, i64 %m)\n  ret i64 %r\n}}\n",
            i - 1
        )
    });
    format!(
        "define internal i64 @f0(i64 %k, i64 %n) {{\n  ret i64 %k\n}}\n{links}{ENTRY}  %r = call i64 @f{length}(i64 7, i64 %n)\n  ret i64 %r\n}}\n"
    )
}

/// The least time of a few runs. Making the input and dropping the output are not timed.
fn seconds<I, O>(input: impl Fn() -> I, work: impl Fn(I) -> O) -> f64 {
    let run = |_| {
        let (input, started) = (input(), Instant::now());
        let _output = std::hint::black_box(work(input));
        started.elapsed().as_secs_f64()
    };
    let started = Instant::now();
    (0..5)
        .take_while(|&done| done == 0 || started.elapsed() < ENOUGH)
        .map(run)
        .fold(f64::INFINITY, f64::min)
}

/// The seconds of each stage, and the most heap in use for each instruction.
fn measure(text: &str) -> (Vec<f64>, usize) {
    let read = || ir::read(text.as_bytes()).expect("the shapes are valid");
    HEAP.reset_peak_usage();
    let mut times = vec![seconds(|| (), |()| read())];
    let module = read();
    times.push(seconds(|| (), |()| ir::verify(&module).expect("the shapes are valid")));
    times.push(seconds(|| (), |()| ir::print(&module)));
    let instructions = module.instruction_count();
    drop(module);
    for pass in Pass::ALL {
        let pipeline = Pipeline { passes: vec![pass], ..Pipeline::default() };
        times.push(seconds(read, |mut module| (pipeline.run(&mut module), module)));
    }
    (times, HEAP.peak_usage() / instructions)
}

fn main() {
    let wanted = std::env::args().skip(1).find(|arg| !arg.starts_with('-'));
    println!(
        "| shape | read | verify | print | {} | bytes an instruction |",
        Pass::ALL.map(Pass::name).join(" | ")
    );
    println!("{}|", "|---".repeat(10));
    for (name, shape) in
        SHAPES.iter().filter(|shape| wanted.as_ref().is_none_or(|wanted| shape.0.contains(wanted)))
    {
        let [(small, _), (large, bytes)] =
            [LARGE / 10, LARGE].map(|size| measure(&(shape(size) + PRELUDE)));
        let mut row = format!("| {name} |");
        for (small, large) in small.iter().zip(large) {
            let _ = write!(row, " {large:.2} ({:.0}x) |", large / small);
        }
        println!("{row} {bytes} |");
    }
}
