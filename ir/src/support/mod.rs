//! How far each attribute, flag, metadata kind, operand bundle and intrinsic is modelled.
//!
//! Nothing is ignored by default: what [`TABLE`] does not list is not modelled. Whoever needs to
//! know asks here, so that giving a construct a model takes moving its name to another row. The
//! table holds no semantics, only which constructs have some.

mod table;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::mangling::split_name;
use crate::spellings::{FLAGS, attribute_keyword};
use crate::{Attr, AttrKind, Context, Flags, Name};
pub use table::TABLE;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Construct {
    Attribute,
    StringAttribute,
    Flag,
    /// A kind of attachment, or a property in `!llvm.loop`.
    Metadata,
    Bundle,
    /// Named without `llvm.` and without types.
    Intrinsic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Support {
    /// It guides optimizers, code generators or debuggers, and no behaviour depends on it.
    NoMeaning,
    Modelled,
    /// Modelled by a check at each call or load that has it, which no shortcut may skip.
    Checked,
    /// Modelled by a slow run that records every access.
    Audited,
    /// Modelled where it is said of an unknown function, as the world then acts by it. The target must
    /// not gain it, and on a definition it is a [`Support::Promise`].
    Played,
    /// Not modelled, but it cannot excuse a difference that a run shows. The target must not gain it.
    Tolerated,
    /// Not modelled, and it gives an optimizer freedom. It may excuse a difference in a run of the
    /// source that meets it, and the target must not gain it.
    Promise,
    /// Not modelled, and it changes what code does. A run that meets it in a changed function shows
    /// nothing either way.
    Unmodelled,
}

impl Support {
    pub fn is_modelled(self) -> bool {
        matches!(self, Self::Modelled | Self::Checked | Self::Audited)
    }
}

type Index = (FxHashMap<&'static [u8], Support>, Vec<(&'static str, &'static str, Support)>);

/// For each construct, its plain names and its patterns.
static INDEX: LazyLock<[Index; 6]> = LazyLock::new(|| {
    let mut index: [Index; 6] = Default::default();
    for &(construct, support, names) in TABLE {
        let (plain, patterns) = &mut index[construct as usize];
        for name in names.split_whitespace() {
            match name.split_once('*') {
                Some((prefix, suffix)) => patterns.push((prefix, suffix, support)),
                None => assert!(plain.insert(name.as_bytes(), support).is_none(), "{name} twice"),
            }
        }
    }
    index
});

impl Construct {
    /// What the table says of `name`, if it has it.
    pub fn listed(self, name: &[u8]) -> Option<Support> {
        let (plain, patterns) = &INDEX[self as usize];
        plain.get(name).copied().or_else(|| {
            let fits = |&&(prefix, suffix, _): &&(&str, &str, Support)| {
                name.starts_with(prefix.as_bytes()) && name.ends_with(suffix.as_bytes())
            };
            patterns.iter().find(fits).map(|pattern| pattern.2)
        })
    }

    pub fn support(self, name: &[u8]) -> Support {
        self.listed(name).unwrap_or(match self {
            // Front ends and targets make up their own, and the middle end acts on none of them.
            Self::StringAttribute => Support::Tolerated,
            // Any pass may drop metadata, so it can only give freedom.
            Self::Metadata => Support::Promise,
            // A run stops at it.
            Self::Intrinsic => Support::Tolerated,
            Self::Attribute | Self::Flag | Self::Bundle => Support::Unmodelled,
        })
    }

    /// A name as IR spells it.
    pub fn spell(self, name: &str) -> String {
        match self {
            Self::Attribute | Self::Flag => name.into(),
            Self::StringAttribute | Self::Bundle => format!("\"{name}\""),
            Self::Metadata => format!("!{name}"),
            Self::Intrinsic => format!("llvm.{name}"),
        }
    }
}

/// The name of an intrinsic as the table has it; `None` for any other function.
pub fn intrinsic_name(function: &[u8]) -> Option<&[u8]> {
    split_name(function).map(|(base, _)| base)
}

impl Flags {
    /// Those of the flags that are not modelled, by name.
    pub fn unmodelled(self) -> impl Iterator<Item = (&'static str, Support)> {
        static UNMODELLED: LazyLock<Vec<(&str, Flags, Support)>> = LazyLock::new(|| {
            let single = FLAGS.iter().filter(|(_, flag)| *flag != Flags::FAST);
            let all =
                single.map(|&(name, flag)| (name, flag, Construct::Flag.support(name.as_bytes())));
            all.filter(|row| !row.2.is_modelled()).collect()
        });
        UNMODELLED.iter().filter(move |row| self.contains(row.1)).map(|row| (row.0, row.2))
    }
}

impl Context {
    pub fn attr_name<'a>(&'a self, attr: &Attr) -> (Construct, &'a [u8]) {
        match *attr {
            Attr::String(key, _) => (Construct::StringAttribute, &self[key]),
            Attr::Other(text) => (Construct::Attribute, attribute_keyword(&self[text]).as_bytes()),
            _ => (Construct::Attribute, attr.kind().map_or("", AttrKind::keyword).as_bytes()),
        }
    }

    pub fn attr_support(&self, attr: &Attr) -> Support {
        static KINDS: LazyLock<Vec<Support>> = LazyLock::new(|| {
            let support = |kind: &AttrKind| Construct::Attribute.support(kind.keyword().as_bytes());
            AttrKind::ALL.iter().map(support).collect()
        });
        match (attr.kind(), attr) {
            (Some(kind), _) => KINDS[kind as usize],
            (_, &Attr::String(_, value))
                if table::DEFAULT_VALUES.iter().any(|&text| self[value] == text) =>
            {
                Support::NoMeaning
            }
            _ => {
                let (construct, name) = self.attr_name(attr);
                construct.support(name)
            }
        }
    }

    pub fn metadata_support(&self, kind: Name) -> Support {
        Construct::Metadata.support(&self[kind])
    }
}
