//! Where the target of a check comes from, for both `check` and `serve`.

use harness::{Breakage, Optimized, Optimizer};
use ir::{Dialect, Module};
use oracle::Options;

pub enum Target<'a> {
    /// A module's text, and the release that wrote it if that is known.
    Text(Vec<u8>, Option<Dialect>),
    /// What an optimizer makes of the source, which has this clean text.
    Optimize(&'a Optimizer, &'a [u8]),
    /// The source's own `@tgt`, in place of its `@src`.
    Pair(Box<Module>),
}

impl Target<'_> {
    /// `None` unless the source defines a pair. Its pairs become the entries, unless there are some.
    pub fn pair(source: &Module, options: &mut Options) -> Option<Self> {
        let (target, entries) = oracle::split_pair(source)?;
        if options.entries.is_empty() {
            options.entries = entries;
        }
        Some(Self::Pair(Box::new(target)))
    }

    /// A target that is not valid IR is the optimizer's fault and not the user's, so it is the inner error.
    ///
    /// To ask whether an optimizer keeps a profile true, the source is first given a true one.
    pub fn make(
        self,
        source: &mut Module,
        options: &Options,
    ) -> Result<Result<Optimized, Breakage>, harness::Error> {
        match self {
            Self::Text(text, dialect) => Ok(Optimized::from_text(text, dialect)),
            Self::Optimize(optimizer, text) => {
                let is_measured = options.profile && oracle::measure_profile(source, options);
                optimizer.optimize(source, (!is_measured).then_some(text))
            }
            Self::Pair(module) => {
                Ok(Ok(Optimized { module: *module, text: None, fired: Vec::new() }))
            }
        }
    }
}

pub fn require_entries(source: &Module, entries: &[String]) -> Result<(), String> {
    let undefined = |name: &&String| {
        source.find_global(name).is_none_or(|global| source.is_declaration(global))
    };
    entries
        .iter()
        .find(undefined)
        .map_or(Ok(()), |name| Err(format!("the source does not define @{name}")))
}
