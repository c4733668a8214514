//! The planted faults of ipsccp, of its solver and of the folder.

faults! {
    Ipsccp;
    ADDRESS_TAKEN_IGNORED "ipsccp-address-taken-ignored"
        "tracks the arguments of a function that is also called through a pointer";
    ARGMEM_KEPT "ipsccp-argmem-kept"
        "keeps memory(argmem) on a function whose pointer argument became a global";
    BYVAL_TRACKED "ipsccp-byval-tracked"
        "takes a byval parameter for the caller's pointer, not for a copy";
    ENDLESS_CALL_REMOVED "ipsccp-endless-call-removed"
        "removes a call that writes nothing but may never return";
    EQUAL_POINTER_REPLACED "ipsccp-equal-pointer-replaced"
        "replaces a pointer by an equal constant with another provenance";
    EXTERN_WEAK_NOT_NULL "ipsccp-extern-weak-not-null"
        "takes the address of an extern_weak symbol for non-null";
    FACT_PAST_MERGE "ipsccp-fact-past-merge"
        "applies a branch's condition in a block that another edge also reaches";
    FREEZE_KEEPS_RANGE "ipsccp-freeze-keeps-range"
        "gives a freeze its operand's range, although frozen poison may be any value";
    LOAD_IGNORES_BYTE_ORDER "ipsccp-load-ignores-byte-order"
        "folds a load from a constant as little-endian on every target";
    MUSTTAIL_RESULT_REPLACED "ipsccp-musttail-result-replaced"
        "returns a constant in place of the result of a musttail call";
    NAN_EQUALS_ITSELF "ipsccp-nan-equals-itself"
        "folds a comparison of a NaN with itself as equal";
    NUW_FROM_SIGNED_RANGE "ipsccp-nuw-from-signed-range"
        "adds nuw where the ranges only rule out signed overflow";
    OR_SPLIT_LIKE_AND "ipsccp-or-split-like-and"
        "takes both sides of a true `or` for true";
    RECURSIVE_CALL_NOT_REVISITED "ipsccp-recursive-call-not-revisited"
        "does not pass later changes on through the arguments of a recursive call";
    RESULT_RANGE_INCLUSIVE "ipsccp-result-range-inclusive"
        "writes a result's last value as the excluded bound of its range attribute";
    SDIV_DIVISOR_UNCHECKED "ipsccp-sdiv-divisor-unchecked"
        "makes a signed division unsigned although the divisor may be negative";
    STALE_PHI_ENTRY "ipsccp-stale-phi-entry"
        "keeps a phi's entry for a removed edge when the predecessor stays";
    SWITCH_DEFAULT_DROPPED "ipsccp-switch-default-dropped"
        "takes a switch's default for dead when the cases cover all values but one";
    UNDEF_RANGE_TRUSTED "ipsccp-undef-range-trusted"
        "forgets that a range merged with undef may be any value";
    VISIBLE_GLOBAL_TRACKED "ipsccp-visible-global-tracked"
        "tracks the contents of a global that other modules can write";
    VOLATILE_ACCESS_TRACKED "ipsccp-volatile-access-tracked"
        "tracks and deletes a global that has volatile accesses";
    WEAK_CONSTANT_LOADED "ipsccp-weak-constant-loaded"
        "folds a load from a constant that the linker may replace";
    WEAK_RESULT_TRACKED "ipsccp-weak-result-tracked"
        "trusts the result of a definition that the linker may replace";
    ZAPPED_RETURN_KEEPS_NOUNDEF "ipsccp-zapped-return-keeps-noundef"
        "returns poison from a function whose result is still noundef";
    ZERO_SIGN_FROM_EQUALITY "ipsccp-zero-sign-from-equality"
        "replaces a float that equals zero by that zero, whatever its sign";
}
