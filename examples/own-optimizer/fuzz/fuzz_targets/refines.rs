#![no_main]

libfuzzer_sys::fuzz_target!(|case: optwitness::Case| {
    case.check(&own_optimizer::drop_flags(case.text())).assert_no_counterexample();
});
