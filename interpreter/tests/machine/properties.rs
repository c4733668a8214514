//! The machine's twin definitions, held against each other.

use optwitness_interpreter::{
    Cause, Content, ForeignCall, Machine, Run, Set, Value, Volatile, Word, World,
};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::support::{LIMITS, Simple, describe, entry, general, module};

const BINARY: &[&str] = &[
    "add",
    "add nsw",
    "add nuw",
    "sub",
    "sub nsw",
    "sub nuw",
    "mul",
    "mul nsw",
    "mul nuw",
    "shl",
    "shl nsw",
    "shl nuw",
    "lshr",
    "lshr exact",
    "ashr",
    "ashr exact",
    "udiv",
    "sdiv",
    "sdiv exact",
    "urem",
    "srem",
    "and",
    "or",
    "or disjoint",
    "xor",
];
const PREDICATES: &[&str] = &[
    "eq",
    "ne",
    "ult",
    "ule",
    "ugt",
    "uge",
    "slt",
    "sle",
    "sgt",
    "sge",
    "samesign ult",
    "samesign sge",
];

/// Instructions that compute `%r` from `%a` and `%b`, all of type `ty`, which has two bits or more.
fn operation(ty: String, half: String) -> impl Strategy<Value = String> {
    let (t, u, v) = (ty.clone(), ty.clone(), ty.clone());
    prop_oneof![
        4 => select(BINARY).prop_map(move |op| format!("%r = {op} {t} %a, %b")),
        2 => select(PREDICATES).prop_map(move |p| format!("%c = icmp {p} {u} %a, %b %r = sext i1 %c to {u}")),
        1 => select(&["smin", "umax"][..]).prop_map(move |f| format!("%r = call {v} @llvm.{f}.{v}({v} %a, {v} %b)")),
        1 => (select(&["", "nsw", "nuw"][..]), select(&["sext", "zext", "zext nneg"][..])).prop_map(
            move |(flag, extend)| format!("%t = trunc {flag} {ty} %a to {half} %r = {extend} {half} %t to {ty}")
        ),
    ]
}

/// A width and a function `@f` of two integers of that width.
fn function(widths: &'static [u32]) -> impl Strategy<Value = (u32, String)> {
    select(widths).prop_flat_map(|width| {
        let ty = format!("i{width}");
        operation(ty.clone(), format!("i{}", width / 2)).prop_map(move |body| {
            (width, format!("define {ty} @f({ty} %a, {ty} %b) {{ {body} ret {ty} %r }}"))
        })
    })
}

/// Mostly near a power of two or its negation.
fn bits() -> impl Strategy<Value = u64> {
    let near = (0..64u32, -2..3i64, any::<bool>()).prop_map(|(power, step, negate)| {
        let bits = (1u64 << power).wrapping_add_signed(step);
        if negate { bits.wrapping_neg() } else { bits }
    });
    prop_oneof![3 => near, 2 => 0..66u64, 1 => any::<u64>()]
}

fn value(word: Word) -> Value {
    [word].into_iter().collect()
}

fn word() -> impl Strategy<Value = Word> {
    let float = any::<f64>().prop_map(f64::to_bits);
    prop_oneof![6 => bits().prop_map(Word::bits), 3 => float.prop_map(Word::bits), 1 => select(vec![Word::UNDEF, Word::POISON])]
}

/// Each makes the `i64 %r` of the `INT %a` or the `i64 %x`.
const MOVES: &[&str] = &[
    "%f = sitofp INT %a to FLOAT  store FLOAT %f, ptr @g  %r = load i64, ptr @g",
    "%f = uitofp INT %a to FLOAT  store volatile FLOAT %f, ptr @g  %r = load i64, ptr @g",
    "%d = bitcast i64 %x to double  %f = fptrunc double %d to float  %e = fpext float %f to double  %r = bitcast double %e to i64",
    "store i8 0, ptr @g  store INT %a, ptr @g  %r = load i64, ptr @g",
    "store i8 0, ptr @g  store volatile INT %a, ptr getelementptr inbounds (i8, ptr @g, i64 12), align 4  %r = load i64, ptr @g",
    "store i8 0, ptr @g  store volatile INT %a, ptr getelementptr (i8, ptr @g, i64 1), align 2  %r = load i64, ptr @g",
    "store volatile INT %a, ptr null  %r = load i64, ptr @g",
    "%s = insertvalue {i64, {INT, i64}} {i64 1, {INT, i64} zeroinitializer}, i64 %x, 1, 1
     %t = insertvalue {i64, {INT, i64}} %s, INT %a, 1, 0
     %r = extractvalue {i64, {INT, i64}} %t, 1, 1",
    "%s = insertvalue {INT, i64} undef, i64 %x, 1  %t = insertvalue {INT, i64} %s, INT %a, 0
     store {INT, i64} %t, ptr @g  %r = extractvalue {INT, i64} %t, 1",
];

/// Notes the address, size and value of each volatile access.
#[derive(Default)]
struct Volatiles(Vec<(Word, u64, Value)>);

impl World for Volatiles {
    fn call(&mut self, _: &mut Machine<'_>, _: &ForeignCall<'_>) -> Run<Value> {
        panic!("there is no unknown function")
    }

    fn volatile(&mut self, _: &mut Machine<'_>, access: &Volatile) {
        self.0.push((access.pointer.clone(), access.size, access.value.clone()));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn shortcuts_agree_with_the_general_path(
        (_, text) in function(&[2, 7, 8, 32, 33, 64]),
        operands in prop::collection::vec([bits(), bits()], 16),
    ) {
        let module = module(&text);
        let (mut quick, mut slow) = (Machine::new(&module, LIMITS), general(&module));
        for operands in operands {
            let args = operands.map(|bits| value(Word::bits(bits)));
            prop_assert_eq!(describe(&mut quick, &args), describe(&mut slow, &args), "{:?}", operands);
            quick.reset();
            slow.reset();
        }
    }

    #[test]
    fn conversions_and_stores_agree_with_the_general_path(
        body in select(MOVES),
        ty in select(&["i1", "i7", "i8", "i24", "i32", "i33", "i64"][..]),
        float in select(&["float", "double"][..]),
        layout in select(&["e", "E"][..]),
        words in prop::collection::vec(word(), 8),
    ) {
        let module = module(&format!(
            "target datalayout = \"{layout}\"
            @g = global [2 x i64] [i64 -1, i64 -1], align 8
            define i64 @f(i64 %x) {{ %wide = zext i64 %x to i65  %a = trunc i65 %wide to {ty}
            {}  ret i64 %r }}",
            body.replace("INT", ty).replace("FLOAT", float)
        ));
        let machines = &mut [Machine::new(&module, LIMITS), general(&module)];
        for word in words {
            let [quick, slow] = machines.each_mut().map(|machine| {
                machine.reset();
                let (mut world, args) = (Volatiles::default(), [value(word.clone())]);
                let result = machine.call(&mut world, entry(&module), &args);
                let object = machine.address_of(module.find_global("g").unwrap()).unwrap().object;
                let image = machine.image(object).unwrap();
                (result.map_err(|stop| stop.cause.to_string()), world.0, image, machine.steered())
            });
            prop_assert_eq!(quick, slow, "{:?}", word);
        }
    }

    /// The bounds of the result hold every outcome, and its members are real ones.
    #[test]
    fn a_set_is_known_rightly_from_both_sides(
        (width, text) in function(&[4, 12, 32, 64]),
        fixed in [bits(), bits()],
        shifts in [0..64u32, 0..64u32],
        counts in select(&[[9u32, 0], [0, 9], [5, 4], [2, 2], [3, 0]][..]),
    ) {
        let module = module(&text);
        let mut machine = Machine::new(&module, LIMITS);
        let mut run = |args: [Word; 2]| {
            machine.reset();
            let result = machine.call(&mut Simple::default(), entry(&module), &args.map(value));
            (result.map(|value| value[0].clone()), machine.steered().is_open())
        };
        let spread = |side: usize, number: u64| number << (shifts[side] % width);
        let free = |side: usize| spread(side, (1 << counts[side]) - 1);
        let set = |side| Word::new(Content::Set(Set::with_free_bits(width, free(side), fixed[side]).into()));
        let (whole, doubted) = run([set(0), set(1)]);

        let (mut values, mut poison, mut undefined) = (Vec::new(), false, false);
        for number in 0..1u64 << (counts[0] + counts[1]) {
            let pick = |side, number| Word::bits(fixed[side] & !free(side) | spread(side, number) & free(side));
            match run([pick(0, number), pick(1, number >> counts[0])]).0.map(|word| word.content) {
                Ok(Content::Bits(bits)) => values.push(bits),
                Ok(_) => poison = true,
                Err(_) => undefined = true,
            }
        }
        let word = match whole {
            Ok(word) => word,
            Err(stop) => {
                prop_assert!(undefined && matches!(stop.cause, Cause::Undefined(_)));
                return Ok(());
            }
        };
        prop_assert!(!undefined || doubted, "undefined behaviour was missed");
        let set = match word.content {
            Content::Poison => {
                prop_assert!(poison);
                return Ok(());
            }
            Content::Bits(bits) => Set::of(width, &[bits]),
            Content::Undef => Set::all(width),
            Content::Set(set) => Set::clone(&set),
            other => panic!("{other:?}"),
        };
        prop_assert!(!poison || word.taint.is_open(), "poison was missed");
        prop_assert!(values.iter().all(|&bits| set.contains(bits) != Some(false)), "{set:?}");
        prop_assert!(poison || set.members().iter().all(|member| values.contains(member)), "{set:?}");
    }
}
