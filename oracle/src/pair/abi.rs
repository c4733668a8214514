//! How arguments and results are passed, on which a function and its callers must agree, and how
//! sections are packed.

use ir::{Attr, AttrKind, AttrList, AttrsId, CallingConv, GlobalId, Module};

use crate::pair::names::counterpart;

const KINDS: [AttrKind; 12] = {
    use AttrKind::*;
    [
        ByRef,
        ByVal,
        InAlloca,
        InReg,
        Nest,
        Preallocated,
        SignExt,
        StructRet,
        SwiftAsync,
        SwiftError,
        SwiftSelf,
        ZeroExt,
    ]
};

/// The calling convention and the ABI attributes of a function or a call.
#[derive(Clone, Copy)]
pub(crate) struct Abi<'m> {
    pub module: &'m Module,
    pub conv: CallingConv,
    /// Of a call, its own and its callee's.
    pub lists: [Option<&'m AttrList>; 2],
}

impl<'m> Abi<'m> {
    pub fn of_function(module: &'m Module, function: ir::FuncId) -> Self {
        let function = &module.functions[function];
        Self { module, conv: function.conv, lists: [Some(&function.attrs), None] }
    }

    fn convention(&self) -> &'m [u8] {
        match self.conv {
            CallingConv::C => b"ccc",
            CallingConv::Fast => b"fastcc",
            CallingConv::Cold => b"coldcc",
            CallingConv::Tail => b"tailcc",
            CallingConv::Other(text) => &self.module.ctx[text],
        }
    }

    /// Each with its place, 0 being the result, and the size of what `byval` copies.
    fn attributes(&self) -> impl Iterator<Item = (usize, AttrKind, Option<u64>)> {
        let Module { ctx, layout, .. } = self.module;
        let sets = self
            .lists
            .into_iter()
            .flatten()
            .flat_map(|list| [&list.result].into_iter().chain(list.params()).enumerate());
        sets.flat_map(move |(place, &set)| {
            ctx[set].iter().filter_map(move |attr| match *attr {
                Attr::Type(kind @ AttrKind::ByVal, ty) => {
                    Some((place, kind, layout.alloc_size(ctx, ty)))
                }
                _ => Some((place, attr.kind().filter(|kind| KINDS.contains(kind))?, None)),
            })
        })
    }

    /// Something of this that `other` lacks, in words.
    pub fn lost_in(&self, other: &Abi<'_>) -> Option<String> {
        if self.convention() != other.convention() {
            return Some(format!("the calling convention {}", self.convention().escape_ascii()));
        }
        if self
            .lists
            .into_iter()
            .flatten()
            .all(|list| list.params().is_empty() && list.result == AttrsId::EMPTY)
        {
            return None;
        }
        let (place, kind, _) =
            self.attributes().find(|own| other.attributes().all(|kept| kept != *own))?;
        Some(match place {
            0 => format!("`{}` on the result", kind.keyword()),
            _ => format!("`{}` on parameter {place}", kind.keyword()),
        })
    }
}

/// The variables of the source that have a section and an alignment, and another in the target.
/// LangRef forbids that: code may walk the section as an array, which no run does.
pub(crate) fn repacked([source, target]: [&Module; 2]) -> Vec<GlobalId> {
    let variables = source.variables.ids().map(GlobalId::from).filter(|&global| {
        let old = source.symbol(global);
        old.section.is_some()
            && old.align.is_some()
            && counterpart(source, global, target)
                .is_some_and(|twin| target.symbol(twin).align != old.align)
    });
    variables.collect()
}
