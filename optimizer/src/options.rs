//! The passes' flags, under the names that `opt` gives them.

use crate::{UsageError, memop, shrinkwrap, specialization};

/// The value of every flag.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub(crate) specialization: specialization::flags::Flags,
    pub(crate) memop: memop::flags::Flags,
    pub(crate) shrinkwrap: shrinkwrap::flags::Flags,
    /// The functions that are not to be taken for the C library's.
    pub disabled_builtins: Vec<String>,
    /// The flags that were set, as `-name=value`.
    given: Vec<String>,
}

/// The description of one flag.
#[derive(Debug)]
pub struct Flag {
    /// The current name first, then those of older releases.
    pub names: &'static [&'static str],
    pub help: &'static str,
    pub default: &'static str,
    /// Whether it is true or false, so that its name alone turns it on.
    pub is_switch: bool,
    pub(crate) set: fn(&mut Options, &str) -> Result<(), &'static str>,
}

/// A type that a flag can have.
pub(crate) trait FlagValue: Sized {
    const IS_SWITCH: bool = false;

    /// On failure, says what was expected.
    fn parse(text: &str) -> Result<Self, &'static str>;
}

impl FlagValue for bool {
    const IS_SWITCH: bool = true;

    fn parse(text: &str) -> Result<Self, &'static str> {
        match text {
            "true" | "True" | "TRUE" | "1" => Ok(true),
            "false" | "False" | "FALSE" | "0" => Ok(false),
            _ => Err("true or false"),
        }
    }
}

impl FlagValue for u32 {
    fn parse(text: &str) -> Result<Self, &'static str> {
        text.parse().map_err(|_| "a number from 0 to 4294967295")
    }
}

/// A pass's `Flags`, which is the field `$group` of [`Options`], and their table `ALL`.
macro_rules! flags {
    ($group:ident; $($field:ident: $ty:ty = $default:literal, [$($name:literal),+] $help:literal;)*) => {
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub(crate) struct Flags {
            $(pub(crate) $field: $ty,)*
        }

        impl Default for Flags {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        pub(crate) static ALL: &[$crate::Flag] = &[$($crate::Flag {
            names: &[$($name),+],
            help: $help,
            default: stringify!($default),
            is_switch: <$ty as $crate::options::FlagValue>::IS_SWITCH,
            set: |options, text| $crate::options::FlagValue::parse(text).map(|value| options.$group.$field = value),
        }),*];
    };
}

impl Flag {
    pub fn all() -> impl Iterator<Item = &'static Flag> {
        [specialization::flags::ALL, memop::flags::ALL, shrinkwrap::flags::ALL]
            .into_iter()
            .flatten()
    }
}

impl Options {
    /// Applies one word of `opt`'s command line: `-name` or `-name=value`, with one dash or two.
    pub fn set(&mut self, word: &str) -> Result<(), UsageError> {
        let word = word.trim_start_matches('-');
        let (name, value) =
            word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let flag = Flag::all().find(|flag| flag.names.contains(&name)).ok_or_else(|| {
            let known = Flag::all().flat_map(|flag| flag.names.iter().copied());
            UsageError::unknown("pass flag", name, known, "`optwitness opt --help` lists them")
        })?;
        let value = value.unwrap_or(if flag.is_switch { "true" } else { "" });
        (flag.set)(self, value).map_err(|expected| UsageError::Value {
            flag: flag.names[0],
            expected,
            value: value.to_owned(),
        })?;
        self.given
            .retain(|earlier| !flag.names.contains(&earlier[1..].split('=').next().unwrap_or("")));
        self.given.push(["-", word].concat());
        Ok(())
    }

    /// The words that gave these options, to repeat them.
    pub fn words(&self) -> &[String] {
        &self.given
    }
}
