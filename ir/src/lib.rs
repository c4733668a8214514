//! Internal to optwitness: the data model, reader, printer and verifier of LLVM IR.
