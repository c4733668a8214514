//! The planted faults of pgo-memop-opt.

faults! {
    PgoMemOpOpt;
    DUPLICATE "pgo-memop-opt-duplicate-size" "notices a repeated size only if it repeats at once";
    SIGNED_SIZE "pgo-memop-opt-signed-size" "compares a size with the limit as a signed number, and then truncates it";
    MALFORMED "pgo-memop-opt-malformed-profile" "crashes on a value profile with an operand that is no number";
    EMPTY_PROFILE "pgo-memop-opt-empty-profile" "writes back a value profile that has no sizes";
    SWAPPED_CASES "pgo-memop-opt-swapped-cases" "pairs the cases with their blocks in reverse";
    OFF_BY_ONE "pgo-memop-opt-size-off-by-one" "gives a version the index of its last byte as its size";
    VOLATILE "pgo-memop-opt-volatile-dropped" "makes versions that are not volatile";
    RESULT "pgo-memop-opt-result-zero" "takes the result of a version of memcmp for zero";
    STALE_PHIS "pgo-memop-opt-stale-phis" "leaves phis naming the block that was split";
}
