//! Mutation of existing modules.

/// Changes a few things in a valid module, which stays valid.
pub fn mutate(_module: &mut ir::Module, _input: &mut arbitrary::Unstructured) {}
