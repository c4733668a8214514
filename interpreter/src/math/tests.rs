//! The expected values were recorded from glibc 2.36 on x86-64, or come from the host's FPU.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Format::{Double, Half, Quad, Single, X87};
use super::*;

fn call(name: &str, format: Format, args: &[f64]) -> LibmResult {
    let args: Vec<_> = args.iter().map(|&x| format.from_f64(x)).collect();
    Libm::by_name(name).unwrap().call(format, &args)
}

#[test]
fn range_errors_start_where_glibcs_do() {
    let edges: [(&str, Format, u128); 24] = [
        ("expf", Single, 0x42b17218),
        ("expf", Single, 0xc2ce8ed0),
        ("exp", Double, 0x40862e42fefa39f0),
        ("exp", Double, 0xc0874910d52d3052),
        ("expl", X87, 0x400cb17217f7d1cf79ac),
        ("expl", X87, 0xc00cb21dfe7f09e2baaa),
        ("exp2f", Single, 0x43000000),
        ("exp2f", Single, 0xc3150001),
        ("exp2", Double, 0x4090000000000000),
        ("exp2", Double, 0xc090cc0000000000),
        ("exp2l", X87, 0x400d8000000000000000),
        ("exp2l", X87, 0xc00d807c000000000000),
        ("exp10f", Single, 0x421a209b),
        ("exp10f", Single, 0xc23369f4),
        ("exp10", Double, 0x40734413509f79ff),
        ("exp10", Double, 0xc07439b750000000),
        ("exp10l", X87, 0x400b9a209a84fbcff799),
        ("exp10l", X87, 0xc00b9ab5ea1aaca3e911),
        ("exp10l", Quad, 0xc00b3657d621f4e96a00000000000000),
        ("coshf", Single, 0xc2b2d4fd),
        ("sinh", Double, 0x408633ce8fb9f87e),
        ("sinhl", X87, 0xc00cb174ddc031aec0ea),
        ("expm1l", X87, 0x400cb17217f7d1cf79ac),
        // A `long double` function on a target where that is `double`.
        ("expl", Double, 0x40862e42fefa39f0),
    ];
    for (name, format, first) in edges {
        let function = Libm::by_name(name).unwrap();
        let inside =
            if format.is_negative(first) { format.next_up(first) } else { format.next_down(first) };
        assert_eq!(function.call(format, &[first]).errno, Some(ERANGE), "{name} at {first:#x}");
        assert_eq!(function.call(format, &[inside]).errno, None, "{name} at {inside:#x}");
    }
}

#[test]
fn special_values_set_errno_alike_in_every_format() {
    let cases: [(&str, &[f64], Option<i32>); 14] = [
        ("sqrt", &[-0.0], None),
        ("sqrt", &[-1.0], Some(EDOM)),
        ("log", &[0.0], Some(ERANGE)),
        ("log", &[f64::NAN], None),
        ("logb", &[0.0], None),
        ("log1p", &[-1.0], Some(ERANGE)),
        ("acosh", &[-20000.0], Some(EDOM)),
        ("atanh", &[1.0], Some(ERANGE)),
        ("sin", &[f64::INFINITY], Some(EDOM)),
        ("exp", &[f64::NEG_INFINITY], None),
        ("pow", &[0.0, -1.0], Some(ERANGE)),
        ("pow", &[-2.0, 0.5], Some(EDOM)),
        ("pow", &[2.0, -20000.0], Some(ERANGE)),
        ("fmod", &[1.0, 0.0], Some(EDOM)),
    ];
    for format in [Single, Double, X87, Quad] {
        for (name, args, errno) in cases {
            assert_eq!(call(name, format, args).errno, errno, "{name}{args:?} in {format:?}");
        }
    }
}

#[test]
fn only_results_that_c_fixes_are_exact() {
    assert_eq!(call("exp", X87, &[0.0]), LibmResult { bits: X87.one(), errno: None, exact: true });
    assert!(call("sqrt", Double, &[2.0]).exact);
    assert!(!call("exp", Double, &[1.0]).exact);
}

#[test]
fn printf_conversions() {
    let cases = [
        (b'f', Some(0), Double, 2.5, "2"),
        (b'f', Some(2), Double, 0.005, "0.01"),
        (b'f', Some(1), Double, -99.96, "-100.0"),
        (b'e', None, Double, 0.0, "0.000000e+00"),
        (b'g', None, Double, 999999.5, "1e+06"),
        (b'g', None, Double, 0.0001, "0.0001"),
        (b'G', None, Double, f64::INFINITY, "INF"),
        (b'a', None, Double, 1.5, "0x1.8p+0"),
        (b'a', None, Double, 5e-324, "0x0.0000000000001p-1022"),
        (b'a', None, X87, 1.5, "0xcp-3"),
    ];
    for (conversion, precision, format, value, expected) in cases {
        let mut out = Vec::new();
        format_float(
            &mut out,
            format,
            format.from_f64(value),
            &FloatSpec { conversion, precision, ..<_>::default() },
        );
        assert_eq!(String::from_utf8(out).unwrap(), expected);
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn arithmetic_is_the_fpus(a: u64, b: u64, n: u128) {
        let (x, y) = (f64::from_bits(a), f64::from_bits(b));
        let (a, b) = (u128::from(a), u128::from(b));
        let same = |ours: u128, host: f64| ours == host.to_bits().into() || (Double.is_nan(ours) && host.is_nan());
        prop_assert!(same(add(Double, a, b), x + y));
        prop_assert!(same(rem(Double, a, b), x % y));
        prop_assert!(same(convert(Quad, Double, sqrt(Quad, convert(Double, Quad, a))), x.sqrt()));
        prop_assert!(same(convert(Single, Double, convert(Double, Single, a)), (x as f32).into()));
        prop_assert!(same(from_int(Double, false, &(num_bigint::BigUint::from(n) << 20)), n as f64 * 1048576.0));
        prop_assert!(same(Double.next_down(a), x.next_down()));
        prop_assert_eq!(compare(Double, a, b), x.partial_cmp(&y));
    }

    #[test]
    fn widening_is_exact(a: u16) {
        let a = u128::from(a);
        prop_assume!(!Half.is_signaling(a));
        prop_assert_eq!(convert(X87, Half, convert(Half, X87, a)), a);
    }

    /// Holds the series against the `libm` crate, with which they share nothing.
    #[test]
    fn wide_functions_round_to_the_narrow_ones(x in -8.0..8.0f64, y in -8.0..8.0f64) {
        let names = "acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp exp10 exp2 expm1 hypot log log10 \
                     log1p log2 pow sin sinh tan tanh";
        for name in names.split(' ') {
            let args = &[x, y][..Libm::by_name(name).unwrap().arity()];
            let [narrow, wide] = [Double, X87].map(|format| format.to_f64(call(name, format, args).bits));
            let close = (narrow - wide).abs() <= 1e-15 * wide.abs();
            prop_assert!(close || (narrow.is_nan() && wide.is_nan()), "{}: {} against {}", name, narrow, wide);
        }
    }
}
