//! Two toy optimizers on LLVM IR text, which stand in for yours.

/// Drops the promise that arithmetic does not overflow, which is always allowed.
pub fn drop_flags(module: &str) -> String {
    module.replace(" nsw ", " ")
}

/// Promises that no addition overflows, which is wrong.
pub fn add_flags(module: &str) -> String {
    module.replace("= add i32 ", "= add nsw i32 ")
}
