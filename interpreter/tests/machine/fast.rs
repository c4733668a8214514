//! The fast path does what the general path does, in loops and calls too.

use std::fmt::Write;

use ir::{BlockId, FuncId, InstId};
use optwitness_interpreter::{ForeignCall, Limits, Machine, Probes, Run, Value, Word, World};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{LIMITS, describe, entry, general, module};

/// Each makes `%next` of `%x` and `%y`, and may make poison, leave its object or need the general path.
const WORK: &[&str] = &[
    "",
    "%next = add nsw i32 %x, 1",
    "%next = add nsw i32 %x, 1000000007",
    "%next = sub nuw i32 %x, %y",
    "%next = mul i32 %x, 5",
    "%next = call i32 @less(i32 %x, i32 %y)",
    "%next = call i32 @llvm.ctpop.i32(i32 %x)",
    "%wide = sext i32 %x to i64; %at = getelementptr inbounds i32, ptr @g, i64 %wide; %next = load i32, ptr %at",
    "%next = sub i32 %x, 1; %wide = sext i32 %next to i64; %at = getelementptr i32, ptr @g, i64 %wide; store i32 %y, ptr %at",
    "%at = getelementptr i8, ptr @g, i32 %x; store i8 3, ptr %at; %next = add i32 %x, %y",
    "%wide = zext i32 %x to i64; %at = getelementptr i8, ptr @g, i64 %wide; %next = load i32, ptr %at",
    "%wide = sext i32 %x to i64; %at = getelementptr i32, ptr getelementptr (i8, ptr @g, i64 80), i64 %wide; %next = load i32, ptr %at",
    "%wide = sext i32 %x to i64; %at = getelementptr inbounds i32, ptr getelementptr (i8, ptr @g, i64 -8), i64 %wide; %next = load i32, ptr %at",
    "%wide = sext i32 %x to i64; %at = getelementptr i64, ptr @g, i64 %wide; store i64 %wide, ptr %at; %next = sub nsw i32 %x, 4",
    "%at = getelementptr i64, ptr @g, i32 %x; %wide = load i64, ptr %at; %next = trunc i64 %wide to i32",
    "%at = getelementptr [4 x i8], ptr @g, i32 %x, i32 1; %wide = load i8, ptr %at; %next = zext i8 %wide to i32",
    "%at = getelementptr i32, ptr @g, i32 %x; store i32 poison, ptr %at; %next = add i32 %x, 0",
];

const PRELUDE: &str = "@g = global [40 x i32] zeroinitializer, align 8
define i32 @less(i32 %a, i32 %b) {
e: %c = icmp slt i32 %a, %b  br i1 %c, label %t, label %j
t: br label %j
j: %r = phi i32 [ %a, %t ], [ 9, %e ]  ret i32 %r
}";

/// A block's work, whether it swaps `%x` and `%y` with a second phi, and its two successors. Equal
/// ones make a jump. The block after the last returns.
type Block = (&'static str, bool, usize, usize);

fn function(blocks: &[Block]) -> String {
    let last = blocks.len();
    let successors = |from: usize| {
        let (_, _, a, b) = blocks[from];
        [1 + a % last, 1 + b % last]
    };
    let mut text = "define i32 @f() {\n".to_owned();
    for index in 0..=last {
        let (work, swaps, ..) = blocks.get(index).copied().unwrap_or_default();
        let before: Vec<_> = (0..last).filter(|&from| successors(from).contains(&index)).collect();
        let result = |block: usize| match blocks.get(block) {
            Some((work, ..)) if !work.is_empty() => format!("%next{block}"),
            _ => format!("%x{block}"),
        };
        let second = |block: usize| match blocks[block] {
            (_, true, ..) => format!("%y{block}"),
            _ => "2".to_owned(),
        };
        let define = |name: &str, value: &dyn Fn(usize) -> String| match before[..] {
            [] => format!("%{name}{index} = freeze i32 3\n"),
            _ => {
                let incoming = before.iter().map(|&from| format!("[ {}, %b{from} ]", value(from)));
                format!("%{name}{index} = phi i32 {}\n", incoming.collect::<Vec<_>>().join(", "))
            }
        };
        let _ = writeln!(text, "b{index}:");
        if swaps {
            text += &(define("x", &second) + &define("y", &result));
        } else {
            text += &define("x", &result);
        }
        if index == last {
            break;
        }
        let work = ["%next", "%wide", "%at", "%x"]
            .iter()
            .fold(work.to_owned(), |work, name| work.replace(name, &format!("{name}{index}")));
        text += &work.replace("%y", &second(index)).replace("; ", "\n");
        let _ = match successors(index) {
            [a, b] if a == b => writeln!(text, "\nbr label %b{a}"),
            [a, b] => writeln!(
                text,
                "\n%c{index} = icmp slt i32 {}, 30\nbr i1 %c{index}, label %b{a}, label %b{b}",
                result(index)
            ),
        };
    }
    format!("{text}ret i32 %x{last}\n}}")
}

fn block() -> impl Strategy<Value = Block> {
    (select(WORK), prop::bool::weighted(0.2), 0..60usize, prop::option::of(0..60usize))
        .prop_map(|(work, swaps, a, b)| (work, swaps, a, b.unwrap_or(a)))
}

#[test]
fn a_store_is_named_as_the_last_write() {
    let module = module(
        "@g = global [4 x i32] zeroinitializer
        define void @f(i32 %i) {
          store i32 1, ptr @g
          %wide = sext i32 %i to i64
          %at = getelementptr i32, ptr @g, i64 %wide
          store i32 7, ptr %at
          ret void
        }",
    );
    let mut machine = Machine::new(&module, LIMITS);
    describe(&mut machine, &[[Word::bits(2)].into()]);
    let object = machine.address_of(module.find_global("g").unwrap()).unwrap().object;
    let place = machine.object(object).written_at.unwrap();
    assert_eq!(
        ir::print_inst(&module, place.function, place.inst),
        "store i32 7, ptr %at, align 4"
    );
    assert_eq!(machine.image(object).unwrap().bytes[8], 7);
}

#[test]
fn a_frame_wider_than_the_window_keeps_its_values() {
    // 2^16 words lie between the first value and the last.
    let module = module(
        "define i32 @f() {
          %a = add i32 1, 2
          %v = insertelement <65535 x i8> zeroinitializer, i8 1, i32 0
          %b = add i32 %a, 4
          %r = mul i32 %a, %b
          ret i32 %r
        }",
    );
    let limits = Limits { memory: 8 << 20, fuel: 10_000_000, ..LIMITS };
    assert_eq!(describe(&mut Machine::new(&module, limits), &[]), "21");
}

#[test]
fn a_block_is_new_once_and_is_still_reported_on_request() {
    struct Blocks(usize);
    impl World for Blocks {
        fn call(&mut self, _: &mut Machine<'_>, _: &ForeignCall<'_>) -> Run<Value> {
            unreachable!("the module declares nothing")
        }

        fn enter_block(&mut self, _: FuncId, _: BlockId, _: Option<(InstId, u32)>) {
            self.0 += 1;
        }
    }
    let module = module(
        "define void @f(i1 %c) { e: br i1 %c, label %a, label %b  a: ret void  b: ret void }",
    );
    let (mut machine, f) = (Machine::new(&module, LIMITS), entry(&module));
    let mut run = |condition, blocks| {
        let mut world = Blocks(0);
        machine.reset();
        machine.set_probes(Probes { blocks, ..Probes::default() });
        machine.call(&mut world, f, &[[Word::bits(condition)].into()]).unwrap();
        (machine.reached_blocks().iter().map(|place| place.1).collect::<Vec<_>>(), world.0)
    };
    let [e, a, b] = module.functions[f].layout[..] else { unreachable!() };
    assert_eq!(run(1, false), (vec![e, a], 0));
    assert_eq!(run(1, false), (vec![e, a], 0));
    assert_eq!(run(1, true), (vec![e, a], 2));
    assert_eq!(run(0, false), (vec![e, b], 0));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_outcome_and_the_fuel_are_those_of_the_general_path(blocks in prop::collection::vec(block(), 1..7)) {
        let text = format!("{PRELUDE}\n{}", function(&blocks));
        let module = module(&text);
        let [fast, general] = [Machine::new(&module, LIMITS), general(&module)].map(|mut machine| {
            let outcome = describe(&mut machine, &[]);
            (outcome, machine.fuel_used(), machine.reached_blocks().to_vec())
        });
        prop_assert_eq!(fast, general, "{}", text);
    }
}
