//! Range operations against enumeration: exhaustive at small widths, sampled at large ones.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Order::{Signed, Unsigned};
use super::*;

const ORDERS: [Order; 2] = [Unsigned, Signed];

fn all_ranges(width: u32) -> Vec<Range> {
    let values = || 0..=mask(width);
    values()
        .flat_map(|first| values().map(move |last| Range::inclusive(width, first, last)))
        .collect()
}

fn members(range: Range) -> Vec<u64> {
    (0..=range.span).map(|offset| range.first.wrapping_add(offset) & range.mask()).collect()
}

fn relations() -> Vec<Relation> {
    let ordered =
        [Relation::Less, Relation::LessOrEqual, Relation::Greater, Relation::GreaterOrEqual];
    ordered
        .iter()
        .flat_map(|make| ORDERS.map(make))
        .chain([Relation::Equal, Relation::NotEqual])
        .collect()
}

fn read(value: u64, width: u32, order: Order) -> i128 {
    if order == Signed { signed(value, width).into() } else { value.into() }
}

/// Checks that what each operation gives for `x` and `y` lies in what it gives for `a` and `b`.
fn check_members(a: Range, b: Range, xs: &[u64], ys: &[u64]) {
    let width = a.width();
    let fits = |value: i128, order| read(value as u64 & mask(width), width, order) == value;
    let check = |name: &str, result: Option<Range>, concrete: &dyn Fn(u64, u64) -> Option<i128>| {
        for (&x, &y) in xs.iter().flat_map(|x| ys.iter().map(move |y| (x, y))) {
            if let Some(value) = concrete(x, y) {
                let found = result.is_some_and(|range| range.contains(value as u64));
                assert!(
                    found,
                    "{name} of {x} in {a} and {y} in {b} is {value}, outside {result:?}"
                );
            }
        }
    };

    type Wrapping = (
        &'static str,
        fn(Range, Range, NoWrap) -> Option<Range>,
        ir::BinaryOp,
        fn(i128, i128) -> i128,
    );
    let wrapping: [Wrapping; 4] = [
        ("add", Range::add, ir::BinaryOp::Add, |x, y| x + y),
        ("sub", Range::sub, ir::BinaryOp::Sub, |x, y| x - y),
        ("mul", Range::mul, ir::BinaryOp::Mul, i128::wrapping_mul),
        ("shl", Range::shl, ir::BinaryOp::Shl, |x, y| x << y),
    ];
    for (name, operation, op, exact) in wrapping {
        let defined = |y: u64| name != "shl" || y < width.into();
        let exact = |x, y: u64, order| {
            exact(
                read(x, width, order),
                if name == "shl" { y.into() } else { read(y, width, order) },
            )
        };
        let keeps = |flags: NoWrap, x, y| {
            (!flags.unsigned || fits(exact(x, y, Unsigned), Unsigned))
                && (!flags.signed || fits(exact(x, y, Signed), Signed))
        };
        for (unsigned, signed) in [(false, false), (true, false), (false, true), (true, true)] {
            let flags = NoWrap { unsigned, signed };
            check(name, operation(a, b, flags), &|x, y| {
                (defined(y) && keeps(flags, x, y)).then(|| exact(x, y, Unsigned))
            });
        }
        let inferred = a.flags_of(op, b);
        let holds = xs.iter().all(|&x| ys.iter().all(|&y| !defined(y) || keeps(inferred, x, y)));
        assert!(holds, "{name} of {a} and {b} is not {inferred:?}");
    }

    for order in ORDERS {
        let n = |value| read(value, width, order);
        let divides = |x, y| y != 0 && fits(n(x) / n(y), order);
        let (min, max) = Range::full(width).bounds_in(order);
        check("div", a.div(b, order), &|x, y| divides(x, y).then(|| n(x) / n(y)));
        check("rem", a.rem(b, order), &|x, y| divides(x, y).then(|| n(x) % n(y)));
        check("shr", a.shift_right(b, order), &|x, y| (y < width.into()).then(|| n(x) >> y));
        check("min", Some(a.min(b, order)), &|x, y| Some(n(x).min(n(y))));
        check("max", Some(a.max(b, order)), &|x, y| Some(n(x).max(n(y))));
        check("add.sat", Some(a.saturating_add(b, order)), &|x, y| {
            Some((n(x) + n(y)).clamp(min, max))
        });
        check("sub.sat", Some(a.saturating_sub(b, order)), &|x, y| {
            Some((n(x) - n(y)).clamp(min, max))
        });
        check("extend", Some(a.extend(64, order)), &|x, _| Some(n(x)));
    }
    check("and", a.and(b), &|x, y| Some((x & y).into()));
    check("or", a.or(b), &|x, y| Some((x | y).into()));
    check("xor", a.xor(b), &|x, y| Some((x ^ y).into()));
    check("abs", Some(a.abs()), &|x, _| Some(read(x, width, Signed).abs()));
    check("ctpop", Some(a.count_ones()), &|x, _| Some(x.count_ones().into()));
    check("ctlz", Some(a.leading_zeros()), &|x, _| Some((x.leading_zeros() + width - 64).into()));
    check("cttz", Some(a.trailing_zeros()), &|x, _| Some(x.trailing_zeros().min(width).into()));
    check("nneg", a.non_negative_part(), &|x, _| (signed(x, width) >= 0).then_some(x.into()));
    check("union", Some(a.union(b)), &|x, _| Some(x.into()));
    check("intersect", a.intersect(b), &|x, _| b.contains(x).then_some(x.into()));
    check("widen", Some(a.widen(a.union(b))), &|_, y| Some(y.into()));

    let narrow = width.div_ceil(2);
    let survives = |x: u64, order| read(x & mask(narrow), narrow, order) == read(x, width, order);
    for (unsigned, signed) in [(false, false), (true, false), (false, true), (true, true)] {
        let kept = |x| (!unsigned || survives(x, Unsigned)) && (!signed || survives(x, Signed));
        check("trunc", a.trunc(narrow, NoWrap { unsigned, signed }), &|x, _| {
            kept(x).then_some(x.into())
        });
    }
    for order in ORDERS {
        check("before extension", a.before_extension(narrow, order), &|x, _| {
            survives(x, order).then_some(x.into())
        });
    }
    let inferred = a.trunc_flags(narrow);
    assert!(xs.iter().all(|&x| (!inferred.unsigned || survives(x, Unsigned))
        && (!inferred.signed || survives(x, Signed))));
}

#[test]
fn operations_cover_enumeration() {
    for width in 1..=3 {
        let ranges = all_ranges(width);
        for &a in &ranges {
            for &b in &ranges {
                check_members(a, b, &members(a), &members(b));
            }
        }
    }
}

#[test]
fn comparisons_are_decided_exactly() {
    let ranges = all_ranges(3);
    for relation in relations() {
        let order = relation.order().unwrap_or(Unsigned);
        let holds = |x, y| relation.holds_for(read(x, 3, order).cmp(&read(y, 3, order)));
        for &b in &ranges {
            let allowed = Range::satisfying(relation, b);
            for x in 0..8 {
                assert_eq!(
                    allowed.is_some_and(|range| range.contains(x)),
                    members(b).iter().any(|&y| holds(x, y))
                );
            }
            for &a in &ranges {
                let always = |outcome| {
                    members(a).iter().all(|&x| members(b).iter().all(|&y| holds(x, y) == outcome))
                };
                assert_eq!(
                    a.compare(relation, b),
                    [true, false].into_iter().find(|&outcome| always(outcome))
                );
                assert_eq!(a.compare(relation, b), b.compare(relation.swapped(), a));
            }
        }
    }
}

#[test]
fn union_and_intersection_are_the_smallest_covers() {
    let ranges = all_ranges(3);
    let smallest = |values: &[u64]| {
        ranges.iter().filter(|r| values.iter().all(|&v| r.contains(v))).map(|r| r.count()).min()
    };
    for &a in &ranges {
        for &b in &ranges {
            let common: Vec<u64> = members(a).into_iter().filter(|&x| b.contains(x)).collect();
            assert_eq!(a.union(b), b.union(a));
            assert_eq!(Some(a.union(b).count()), smallest(&[members(a), members(b)].concat()));
            assert_eq!(
                a.intersect(b).map(Range::count),
                smallest(&common).filter(|_| !common.is_empty())
            );
            assert_eq!(a.includes(b), common.len() == members(b).len());
        }
    }
}

#[test]
fn widening_keeps_the_bound_that_stands_still() {
    let counter = Range::inclusive(32, 1, 3).widen(Range::inclusive(32, 1, 4));
    assert_eq!(counter, Range::inclusive(32, 1, i32::MAX as u64));
}

/// A range whose bounds tend to lie near a place where an order wraps, and a member of it.
fn range_with_member(width: u32) -> impl Strategy<Value = (Range, u64)> {
    let near = move || {
        let edge = prop_oneof![
            Just(0),
            Just(1u64 << (width - 1)),
            (0..width).prop_map(|bit| 1 << bit),
            any::<u64>()
        ];
        (edge, -70i64..70).prop_map(|(edge, distance)| edge.wrapping_add_signed(distance))
    };
    (near(), near(), any::<u64>()).prop_map(move |(first, last, pick)| {
        let range = Range::inclusive(width, first, last);
        (range, range.first.wrapping_add((u128::from(pick) % range.count()) as u64) & mask(width))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn operations_cover_samples(
        ((a, x), (b, y)) in prop::sample::select(&[4u32, 8, 32, 63, 64][..]).prop_flat_map(|w| (range_with_member(w), range_with_member(w)))
    ) {
        check_members(a, b, &[a.first, x, a.last()], &[b.first, y, b.last()]);
    }

    #[test]
    fn widening_ends(steps in prop::collection::vec(range_with_member(16), 40)) {
        let mut range = Range::single(16, steps[0].1);
        let mut changes = 0;
        for &(_, value) in &steps {
            let widened = range.widen(range.union(Range::single(16, value)));
            changes += usize::from(widened != range);
            range = widened;
        }
        prop_assert!(changes <= 4);
    }
}
