use optwitness::{Case, Verdict};
use proptest::prelude::*;

proptest! {
    #[test]
    fn dropping_flags_keeps_behaviour(bytes in prop::collection::vec(any::<u8>(), 0..4096)) {
        let case = Case::from_bytes(&bytes);
        case.check(&own_optimizer::drop_flags(case.text())).assert_no_counterexample();
    }
}

#[test]
fn adding_flags_is_caught() {
    let verdict = |case: Case| case.check(&own_optimizer::add_flags(case.text())).verdict();
    assert!((0..200).map(Case::from_seed).any(|case| verdict(case) == Verdict::Counterexample));
}
