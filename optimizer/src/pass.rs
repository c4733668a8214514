//! The passes and their spellings.

use std::str::FromStr;

use crate::UsageError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Pass {
    IpConstProp,
    /// Specializes functions too, as LLVM 22's does.
    Ipsccp,
    /// `ipsccp<no-func-spec>`
    IpsccpOnly,
    FunctionSpecialization,
    PgoMemOpOpt,
    LibcallsShrinkwrap,
}

const SPELLINGS: &[(&str, Pass)] = &[
    ("ipconstprop", Pass::IpConstProp),
    ("ipsccp", Pass::Ipsccp),
    ("ipsccp<func-spec>", Pass::Ipsccp),
    ("ipsccp<no-func-spec>", Pass::IpsccpOnly),
    ("function-specialization", Pass::FunctionSpecialization),
    ("pgo-memop-opt", Pass::PgoMemOpOpt),
    ("libcalls-shrinkwrap", Pass::LibcallsShrinkwrap),
];

impl Pass {
    /// The five passes, each in its plain form.
    pub const ALL: [Pass; 5] = [
        Self::IpConstProp,
        Self::Ipsccp,
        Self::FunctionSpecialization,
        Self::PgoMemOpOpt,
        Self::LibcallsShrinkwrap,
    ];

    /// How `-passes=` spells it.
    pub fn spelling(self) -> &'static str {
        SPELLINGS.iter().find(|row| row.1 == self).expect("every pass has a spelling").0
    }

    /// The spelling without parameters.
    pub fn name(self) -> &'static str {
        self.spelling().split_once('<').map_or(self.spelling(), |(name, _)| name)
    }

    /// Reads the value of `-passes=`. Wrappers such as `function(...)` and the pass `verify` add nothing.
    pub fn parse_list(text: &str) -> Result<Vec<Pass>, UsageError> {
        let flat = ["module(", "function(", "cgscc(", ")"]
            .iter()
            .fold(text.to_owned(), |text, word| text.replace(word, ""));
        flat.split(',').map(str::trim).filter(|&word| word != "verify").map(str::parse).collect()
    }
}

impl FromStr for Pass {
    type Err = UsageError;

    fn from_str(name: &str) -> Result<Self, UsageError> {
        SPELLINGS.iter().find(|row| row.0 == name).map(|row| row.1).ok_or_else(|| {
            let all = format!("the passes are {}", Self::ALL.map(Self::name).join(", "));
            UsageError::unknown("pass", name, SPELLINGS.iter().map(|row| row.0), &all)
        })
    }
}
