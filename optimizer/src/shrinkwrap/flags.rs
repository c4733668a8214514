//! The flags of libcalls-shrinkwrap.

flags! {
    shrinkwrap;
    domain: bool = true, ["libcalls-shrinkwrap-domain-error"] "Wrap functions that have domain errors";
    range: bool = true, ["libcalls-shrinkwrap-range-error"] "Wrap functions that overflow or underflow";
    pole: bool = true, ["libcalls-shrinkwrap-pole-error"] "Wrap functions that have poles";
}
