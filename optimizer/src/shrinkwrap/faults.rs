//! The planted faults of libcalls-shrinkwrap.

faults! {
    LibcallsShrinkwrap;
    POW_UNDERFLOW "libcalls-shrinkwrap-pow-underflow" "guards pow against overflow only";
    POW_BASE "libcalls-shrinkwrap-pow-zero-base" "takes a converted-integer base of zero for harmless";
    EXP10F_GAP "libcalls-shrinkwrap-exp10f-gap" "puts the lower bound of exp10f at -45, past the first underflow";
    ONE_ULP "libcalls-shrinkwrap-one-ulp" "puts the upper bound of acos and asin one ulp too high";
    POLE "libcalls-shrinkwrap-pole-excluded" "compares with < where the bound itself is a pole";
    CONJUNCTION "libcalls-shrinkwrap-and-for-or" "joins two conditions with and";
    DOUBLE_BOUNDS "libcalls-shrinkwrap-double-bounds" "uses the bounds of double for float";
    DEFINED "libcalls-shrinkwrap-defined-function" "takes a function that the module defines for the library's";
    MUSTTAIL "libcalls-shrinkwrap-musttail" "moves a musttail call away from its ret";
    RESULT_USED "libcalls-shrinkwrap-result-used" "wraps a call whose result is used";
}
