//! Fuzzing and differential testing for LLVM IR optimizers.
