//! How time and memory grow with the size of a module, for several shapes.
//!
//! `cargo bench --bench scale [-- SHAPE]` prints, for each stage, the seconds at a million
//! instructions and their ratio to the seconds at a tenth of that. Linear growth is a ratio of 10.
//!
//! Each measurement is a process of its own with the command's allocator, as a use of `opt` is.
//! Repeated in one process, only the small size would find its pages already mapped.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use optimizer::{Pass, Pipeline};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const LARGE: usize = 1_000_000;
const RUNS: usize = 3;
/// A virtual machine gives free pages back to its host after two seconds, and they then cost several
/// times as much to touch. Without a pause only the small size would live on its forerunner's pages.
const PAUSE: Duration = Duration::from_secs(3);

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

fn seconds<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let started = Instant::now();
    (work(), started.elapsed().as_secs_f64())
}

/// Prints the seconds to read, verify and print, those of the pass, and the peak bytes for each instruction.
fn child(path: &str, pass: &str) {
    let text = std::fs::read(path).expect("the parent wrote it");
    let pipeline =
        Pipeline { passes: Pass::parse_list(pass).expect("a pass"), ..Pipeline::default() };
    let (mut module, read) = seconds(|| ir::read(&text).expect("the shapes are valid"));
    let instructions = module.instruction_count();
    let ((), verify) = seconds(|| ir::verify(&module).expect("the shapes are valid"));
    let (_, print) = seconds(|| ir::print(&module).len());
    let (_, optimize) = seconds(|| pipeline.run(&mut module));
    println!("{read} {verify} {print} {optimize} {}", peak_bytes() / instructions);
    std::mem::forget(module);
}

fn peak_bytes() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").expect("this benchmark needs Linux");
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).expect("a peak");
    1024 * line.trim_end_matches("kB").trim().parse::<usize>().expect("a number")
}

/// What a child prints.
fn figures(file: &Path, pass: Pass) -> Vec<f64> {
    let mut command = Command::new(std::env::current_exe().expect("a path"));
    let output = command.arg("--child").arg(file).arg(pass.name()).output().expect("it starts");
    let figures: Vec<f64> =
        String::from_utf8_lossy(&output.stdout).split_whitespace().flat_map(str::parse).collect();
    assert_eq!(figures.len(), 5, "{}", String::from_utf8_lossy(&output.stderr));
    figures
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// For each stage its median seconds at both sizes; and the most bytes for each instruction at the
/// larger. The sizes take turns, so that both meet the same noise.
fn measure(shape: Shape) -> (Vec<[f64; 2]>, f64) {
    let files = [LARGE / 10, LARGE].map(|size| {
        let file = tempfile::NamedTempFile::new().expect("a temporary file");
        std::fs::write(&file, shape(size) + PRELUDE).expect("room for it");
        file
    });
    let (mut times, mut bytes) = (vec![[Vec::new(), Vec::new()]; 3 + Pass::ALL.len()], 0f64);
    for (index, &pass) in Pass::ALL.iter().enumerate().cycle().take(RUNS * Pass::ALL.len()) {
        for size in [0, 1] {
            std::thread::sleep(PAUSE);
            let figures = figures(files[size].path(), pass);
            for (stage, &seconds) in [0, 1, 2, 3 + index].into_iter().zip(&figures) {
                times[stage][size].push(seconds);
            }
            bytes = bytes.max(figures[4] * size as f64);
        }
    }
    (times.into_iter().map(|sizes| sizes.map(median)).collect(), bytes)
}

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, path, pass] = &args[..]
        && flag == "--child"
    {
        return child(path, pass);
    }
    let wanted = args.iter().find(|arg| !arg.starts_with('-'));
    println!(
        "| shape | read | verify | print | {} | bytes an instruction |",
        Pass::ALL.map(Pass::name).join(" | ")
    );
    println!("{}|", "|---".repeat(10));
    for (name, shape) in
        SHAPES.iter().filter(|shape| wanted.is_none_or(|wanted| shape.0.contains(wanted)))
    {
        let (times, bytes) = measure(*shape);
        let mut row = format!("| {name} |");
        for [small, large] in times {
            let _ = write!(row, " {large:.2} ({:.0}x) |", large / small);
        }
        println!("{row} {bytes} |");
    }
}
