//! Planted faults: mistakes that a pass makes on request, to show that a campaign would find them.

use crate::UsageError;

#[derive(Debug, PartialEq, Eq)]
pub struct Fault {
    /// Starts with the name of its pass.
    pub name: &'static str,
    pub pass: crate::Pass,
    /// What the pass then gets wrong.
    pub description: &'static str,
}

/// A pass's table of faults. Each row is a static to give to `Run::planted`.
macro_rules! faults {
    ($pass:ident; $($id:ident $name:literal $description:literal;)*) => {
        $(pub(crate) static $id: $crate::Fault = $crate::Fault { name: $name, pass: $crate::Pass::$pass, description: $description };)*
        pub(crate) static ALL: &[&$crate::Fault] = &[$(&$id),*];
    };
}

impl Fault {
    pub fn all() -> impl Iterator<Item = &'static Fault> {
        use crate::{ipconstprop, ipsccp, memop, shrinkwrap, specialization};
        [
            ipconstprop::faults::ALL,
            ipsccp::faults::ALL,
            specialization::faults::ALL,
            memop::faults::ALL,
            shrinkwrap::faults::ALL,
        ]
        .into_iter()
        .flatten()
        .copied()
    }

    pub fn named(name: &str) -> Result<&'static Fault, UsageError> {
        Self::all().find(|fault| fault.name == name).ok_or_else(|| {
            UsageError::unknown(
                "planted fault",
                name,
                Self::all().map(|fault| fault.name),
                "`optwitness faults` lists them",
            )
        })
    }
}
