//! The planted faults of function specialization.

faults! {
    FunctionSpecialization;
}
