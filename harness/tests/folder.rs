//! The optimizer's folder and range arithmetic against the interpreter, with which they share no code.
//!
//! Each test draws one-operation functions, runs ipsccp on them, and has the oracle judge the result.

use std::fmt::Debug;

use optimizer::{Pass, Pipeline};
use oracle::Verdict;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

const CASES: usize = 1000;
const WIDTHS: [u32; 11] = [1, 3, 8, 16, 32, 33, 64, 65, 128, 129, 200];
const INTEGER_OPS: [&str; 25] = [
    "add",
    "add nsw",
    "add nuw",
    "sub",
    "sub nsw",
    "sub nuw",
    "mul",
    "mul nsw",
    "mul nuw",
    "udiv",
    "sdiv",
    "sdiv exact",
    "urem",
    "srem",
    "shl",
    "shl nsw",
    "shl nuw",
    "lshr",
    "lshr exact",
    "ashr",
    "ashr exact",
    "and",
    "or",
    "or disjoint",
    "xor",
];
const INTEGER_PREDICATES: [&str; 10] =
    ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];
const FLOAT_PREDICATES: [&str; 16] = [
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult",
    "ule", "une", "true",
];

/// A float type: its name, its mangling, and the bits of its exponent and of its stored significand.
type Format = (&'static str, &'static str, u32, u32);
const FORMATS: [Format; 6] = [
    ("half", "f16", 5, 10),
    ("bfloat", "bf16", 8, 7),
    ("float", "f32", 8, 23),
    ("double", "f64", 11, 52),
    ("x86_fp80", "f80", 15, 64),
    ("fp128", "f128", 15, 112),
];

struct Draw(TestRunner);

impl Draw {
    fn any<T: Debug>(&mut self, strategy: impl Strategy<Value = T>) -> T {
        strategy.new_tree(&mut self.0).unwrap().current()
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.any(0..options.len())]
    }

    /// The text of an integer, most often one at an edge. The reader sign-extends it past 128 bits.
    fn integer(&mut self, width: u32) -> i128 {
        let bits = width.min(128);
        let edges =
            [0, 1 << (bits - 1), 1 << self.any(0..bits), width.into(), self.any(any::<i128>())];
        let value = self.pick(&edges).wrapping_add(self.pick(&[0, 0, -2, -1, 1, 2]));
        value << (128 - bits) >> (128 - bits)
    }

    fn vector(&mut self, lanes: u32, width: u32) -> String {
        let lane = |draw: &mut Self| match draw.any(0..12) {
            0 => format!("i{width} poison"),
            _ => format!("i{width} {}", draw.integer(width)),
        };
        format!(
            "<{lanes} x i{width}> <{}>",
            (0..lanes).map(|_| lane(self)).collect::<Vec<_>>().join(", ")
        )
    }

    /// Instructions that set `%a`, `%b` and `%c` to floats, often zeros, subnormals, infinities or NaNs.
    fn floats(&mut self, (ty, _, exponent_bits, stored): Format) -> String {
        let (top, fraction_mask) = ((1u128 << exponent_bits) - 1, (1u128 << stored) - 1);
        let lines = ["a", "b", "c"].map(|name| {
            let exponents = [
                0,
                1,
                top - 1,
                top,
                top / 2 - 1,
                top / 2,
                top / 2 + self.any(0..16u128),
                self.any(0..top),
            ];
            let fractions = [
                0,
                0,
                1,
                fraction_mask,
                1 << (stored - 1),
                1 << (stored - 2),
                self.any(0..=fraction_mask),
            ];
            let (exponent, mut fraction) = (self.pick(&exponents), self.pick(&fractions));
            if ty == "x86_fp80" {
                fraction = fraction >> 1 | u128::from(exponent != 0) << 63;
            }
            let bits = (self.any(0..2u128) << exponent_bits | exponent) << stored | fraction;
            format!("%{name} = bitcast i{} {bits} to {ty}\n", 1 + exponent_bits + stored)
        });
        lines.concat()
    }
}

fn function(ty: &str, body: &str) -> String {
    format!("define {ty} @f() {{\n{body}\nret {ty} %r\n}}\n")
}

/// A function that calls an intrinsic. Each argument is a type and a value.
fn intrinsic(prelude: &str, ty: &str, name: &str, args: &[(&str, String)]) -> String {
    let types: Vec<_> = args.iter().map(|arg| arg.0).collect();
    let args: Vec<_> = args.iter().map(|(ty, value)| format!("{ty} {value}")).collect();
    let call = format!("{prelude}%r = call {ty} @llvm.{name}({})", args.join(", "));
    format!("declare {ty} @llvm.{name}({})\n{}", types.join(", "), function(ty, &call))
}

/// No case may give a counterexample, and at least `percent` of them must be changed and agreed to.
fn check(percent: usize, mut case: impl FnMut(&mut Draw) -> String) {
    let pipeline = Pipeline { passes: vec![Pass::IpsccpOnly], ..Pipeline::default() };
    let mut draw = Draw(TestRunner::deterministic());
    let mut confirmed = 0;
    for _ in 0..CASES {
        let text = case(&mut draw);
        let source = ir::read(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert!(ir::verify(&source).is_ok(), "the case is invalid:\n{text}");
        let mut target = source.clone();
        pipeline.run(&mut target);
        assert!(ir::verify(&target).is_ok(), "{text}\nbecame invalid:\n{}", ir::print(&target));
        let is_folded = target.instruction_count() == 1
            || text.contains("range(") && ir::print(&target) != ir::print(&source);
        match oracle::check(&source, &target, &oracle::Options::campaign()).verdict {
            Verdict::Counterexample(witness) => {
                panic!("{text}\nbecame\n{}\n{witness:?}", ir::print(&target))
            }
            verdict => confirmed += usize::from(is_folded && matches!(verdict, Verdict::Agree)),
        }
    }
    assert!(
        100 * confirmed >= percent * CASES,
        "only {confirmed} of {CASES} cases were folded and confirmed"
    );
}

#[test]
fn integer_instructions() {
    check(90, |draw| {
        let (width, other) = (draw.pick(&WIDTHS), draw.pick(&WIDTHS));
        let (a, b) = (draw.integer(width), draw.integer(width));
        let cast = if other < width {
            draw.pick(&["trunc", "trunc nuw", "trunc nsw"])
        } else {
            draw.pick(&["zext", "zext nneg", "sext"])
        };
        match draw.any(0..5) {
            0 => function(
                "i1",
                &format!("%r = icmp {} i{width} {a}, {b}", draw.pick(&INTEGER_PREDICATES)),
            ),
            1 if other != width => {
                function(&format!("i{other}"), &format!("%r = {cast} i{width} {a} to i{other}"))
            }
            _ => function(
                &format!("i{width}"),
                &format!("%r = {} i{width} {a}, {b}", draw.pick(&INTEGER_OPS)),
            ),
        }
    });
}

#[test]
fn integer_intrinsics() {
    check(90, |draw| {
        let width = draw.pick(&WIDTHS);
        let ty = &format!("i{width}");
        let [a, b, c] = [(); 3].map(|()| (ty.as_str(), draw.integer(width).to_string()));
        let flag = ("i1", draw.any(any::<bool>()).to_string());
        let call = |result: &str, name: &str, args: &[(&str, String)]| {
            intrinsic("", result, &format!("{name}.{ty}"), args)
        };
        match draw.any(0..7) {
            0 => call(ty, draw.pick(&["abs", "ctlz", "cttz"]), &[a, flag]),
            1 => call(
                ty,
                draw.pick(&[
                    "ctpop",
                    "bitreverse",
                    if width % 16 == 0 { "bswap" } else { "ctpop" },
                ]),
                &[a],
            ),
            2 => call(ty, draw.pick(&["fshl", "fshr"]), &[a, b, c]),
            3 => call(ty, draw.pick(&["smin", "smax", "umin", "umax"]), &[a, b]),
            4 => call(
                ty,
                draw.pick(&[
                    "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat", "sshl.sat", "ushl.sat",
                ]),
                &[a, b],
            ),
            5 => call("i8", draw.pick(&["scmp.i8", "ucmp.i8"]), &[a, b]),
            _ => {
                let name = draw.pick(&["sadd", "uadd", "ssub", "usub", "smul", "umul"]);
                call(&format!("{{ {ty}, i1 }}"), &format!("{name}.with.overflow"), &[a, b])
            }
        }
    });
}

#[test]
fn float_instructions() {
    check(90, |draw| {
        let (format, other, width) =
            (draw.pick(&FORMATS), draw.pick(&FORMATS), draw.pick(&WIDTHS[..9]));
        let (ty, floats, int) = (format.0, draw.floats(format), format!("i{width}"));
        let (result, operation) =
            match (draw.any(0..8), (format.2 + format.3).cmp(&(other.2 + other.3))) {
                (0, _) => ("i1", format!("fcmp {} {ty} %a, %b", draw.pick(&FLOAT_PREDICATES))),
                (1, _) => {
                    (int.as_str(), format!("{} {ty} %a to {int}", draw.pick(&["fptosi", "fptoui"])))
                }
                (2, _) => (
                    ty,
                    format!(
                        "{} {int} {} to {ty}",
                        draw.pick(&["sitofp", "uitofp"]),
                        draw.integer(width)
                    ),
                ),
                (3, std::cmp::Ordering::Less) => (other.0, format!("fpext {ty} %a to {}", other.0)),
                (3, std::cmp::Ordering::Greater) => {
                    (other.0, format!("fptrunc {ty} %a to {}", other.0))
                }
                (3, _) => (ty, format!("fneg {ty} %a")),
                _ => (
                    ty,
                    format!("{} {ty} %a, %b", draw.pick(&["fadd", "fsub", "fmul", "fdiv", "frem"])),
                ),
            };
        function(result, &format!("{floats}%r = {operation}"))
    });
}

#[test]
fn float_intrinsics() {
    check(85, |draw| {
        let format = draw.pick(&FORMATS);
        let (ty, floats, int) =
            (format.0, draw.floats(format), format!("i{}", draw.pick(&WIDTHS[..9])));
        let [a, b, c] = ["%a", "%b", "%c"].map(|name| (ty, name.to_owned()));
        let call = |result: &str, name: &str, args: &[(&str, String)]| {
            intrinsic(&floats, result, &format!("{name}.{}", format.1), args)
        };
        match draw.any(0..6) {
            0 | 1 => call(
                ty,
                draw.pick(&[
                    "fabs",
                    "sqrt",
                    "floor",
                    "ceil",
                    "trunc",
                    "round",
                    "roundeven",
                    "rint",
                    "nearbyint",
                ]),
                &[a],
            ),
            2 => call(
                ty,
                draw.pick(&[
                    "copysign",
                    "minnum",
                    "maxnum",
                    "minimum",
                    "maximum",
                    "minimumnum",
                    "maximumnum",
                ]),
                &[a, b],
            ),
            3 => call(ty, draw.pick(&["fma", "fmuladd"]), &[a, b, c]),
            4 => call("i1", "is.fpclass", &[a, ("i32", draw.any(0..1024u32).to_string())]),
            _ => call(&int, &format!("{}.{int}", draw.pick(&["fptosi.sat", "fptoui.sat"])), &[a]),
        }
    });
}

#[test]
fn vectors() {
    check(75, |draw| {
        let width = draw.pick(&[1, 4, 8, 32]);
        let (lane, ty) = (format!("i{width}"), format!("<4 x i{width}>"));
        let (a, b, index) = (draw.vector(4, width), draw.vector(4, width), draw.any(0..5));
        let untyped = &b[ty.len()..];
        let layout = format!("target datalayout = \"{}\"\n", draw.pick(&["e", "E"]));
        let halves = format!("<2 x i{}>", 2 * width);
        let (result, operation) = match draw.any(0..8) {
            0 => (lane.as_str(), format!("extractelement {a}, i32 {index}")),
            1 => (
                ty.as_str(),
                format!("insertelement {a}, {lane} {}, i32 {index}", draw.integer(width)),
            ),
            2 => (
                ty.as_str(),
                format!(
                    "shufflevector {a}, {b}, <4 x i32> <i32 {index}, i32 poison, i32 7, i32 0>"
                ),
            ),
            3 => (ty.as_str(), format!("select {}, {a}, {b}", draw.vector(4, 1))),
            4 => (halves.as_str(), format!("bitcast {a} to {halves}")),
            5 => ("<4 x i1>", format!("icmp {} {a},{untyped}", draw.pick(&INTEGER_PREDICATES))),
            6 => (ty.as_str(), format!("{} {a},{untyped}", draw.pick(&INTEGER_OPS))),
            _ => {
                let name =
                    draw.pick(&["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"]);
                return intrinsic(
                    "",
                    &lane,
                    &format!("vector.reduce.{name}.v4{lane}"),
                    &[(&ty, untyped.to_owned())],
                );
            }
        };
        layout + &function(result, &format!("%r = {operation}"))
    });
}

#[test]
fn loads_from_constants() {
    check(40, |draw| {
        let layout = draw.pick(&["e", "E", "e-p:32:32", "E-i32:16"]);
        let [a, b, c, d] = [8, 16, 16, 32].map(|width| draw.integer(width));
        let record = "{ i8, [2 x i16], i32, <2 x i8>, [3 x i8], float, ptr }";
        let ty = draw.pick(&[
            "i8",
            "i8",
            "i16",
            "i24",
            "i32",
            "i64",
            "float",
            "half",
            "ptr",
            "<2 x i8>",
            "{ i8, i16 }",
            "[2 x i8]",
        ]);
        let load = format!(
            "%p = getelementptr i8, ptr @g, i32 {}\n%r = load {ty}, ptr %p, align 1",
            draw.any(0..26)
        );
        format!(
            "target datalayout = \"{layout}\"\n\
             @g = constant {record} {{ i8 {a}, [2 x i16] [i16 {b}, i16 {c}], i32 {d}, <2 x i8> <i8 1, i8 2>, [3 x i8] c\"abc\", float 1.5, ptr @g }}\n{}",
            function(ty, &load)
        )
    });
}

/// The range that ipsccp records for the result, and the flags that it adds, must hold for every input.
#[test]
fn operations_on_ranges() {
    check(50, |draw| {
        let [a, b] = ["a", "b"].map(|name| {
            let lower = draw.any(0..16);
            format!("i4 noundef range(i4 {lower}, {}) %{name}", (lower + draw.any(1..16)) % 16)
        });
        let name = draw.pick(&["smin", "umax", "sadd.sat", "usub.sat"]);
        let body = match draw.any(0..6) {
            0 => format!("%r = call i4 @llvm.{name}.i4(i4 %a, i4 %b)"),
            1 => format!(
                "%c = icmp {} i4 %a, %b\nbr i1 %c, label %then, label %else\nelse:\nunreachable\nthen:\n%r = add i4 %a, 1",
                draw.pick(&INTEGER_PREDICATES)
            ),
            _ => format!("%r = {} i4 %a, %b", draw.pick(&INTEGER_OPS)),
        };
        format!(
            "declare i4 @llvm.{name}.i4(i4, i4)\ndefine i4 @f({a}, {b}) {{\n{body}\nret i4 %r\n}}\n"
        )
    });
}
