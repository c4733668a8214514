//! Who can name a global, which global of the other module has its name, and how names are shown.

use std::fmt::Write;

use ir::{BlockId, FuncId, GlobalId, Linkage, Module};

use crate::input::Symbol;

pub(crate) fn is_visible(module: &Module, global: GlobalId) -> bool {
    !module.symbol(global).linkage.is_local()
}

pub(crate) fn is_interposable(linkage: Linkage) -> bool {
    matches!(linkage, Linkage::Weak | Linkage::LinkOnce | Linkage::Common)
}

fn numbered(module: &Module) -> impl Iterator<Item = GlobalId> {
    module
        .globals()
        .filter(|&global| module.symbol(global).name.is_none() && is_visible(module, global))
}

/// The global of `other` that has the same name. Visible ones with no name correspond by order.
pub(crate) fn counterpart(module: &Module, global: GlobalId, other: &Module) -> Option<GlobalId> {
    match module.symbol(global).name {
        Some(name) => other.find_global(&module.ctx[name]),
        None if !is_visible(module, global) => None,
        None => numbered(other).nth(numbered(module).position(|id| id == global)?),
    }
}

/// The name by which inputs and reports know a global.
pub fn symbol_of(module: &Module, global: GlobalId) -> Symbol {
    if module.symbol(global).name.is_none() {
        return numbered(module)
            .position(|id| id == global)
            .map_or("?".into(), |index| index.to_string().into());
    }
    escape(module.name_of(global)).into()
}

/// A block's name, or for one without, its place in the function.
pub(crate) fn block_name(module: &Module, function: FuncId, block: BlockId) -> String {
    let function = &module.functions[function];
    let position = || function.layout.iter().position(|&other| other == block).unwrap_or(0);
    function[block]
        .name
        .map_or_else(|| format!("<block {}>", position()), |name| escape(&module.ctx[name]))
}

/// Text from a module in a form that is safe to show: `\XX` for every byte that is not printable.
pub(crate) fn escape(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for &byte in bytes {
        match byte {
            b' '..=b'~' if byte != b'\\' => text.push(byte.into()),
            _ => write!(text, "\\{byte:02X}").expect("writing to a string"),
        }
    }
    text
}
