//! Internal to optwitness: what LLVM IR means.
