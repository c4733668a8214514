//! What a module says about an unknown function, and what both worlds do when playing one.

use interpreter::{
    Callee, Cause, Content, ForeignCall, Machine, Place, Pointer, Run, Stop, Taint, Value,
    Volatile, Word,
};
use ir::{Attr, AttrKind, AttrList, AttrsId, Captures, Inst, Module, Name};

use super::layout::InputLayout;
use super::trace::{Ending, Reply};
use crate::input::Scalar;
use crate::input::rng::{hash_bytes, mix};
use crate::pair::abi::Abi;
use crate::pair::constraints::{Constraints, bits_of};
use crate::pair::names::symbol_of;

/// Identifies a callee across the two modules.
pub(crate) fn key_of(module: &Module, callee: Callee) -> u64 {
    match callee {
        Callee::Function(id) => hash_bytes(module.name_of(id)),
        Callee::Callback(key) => mix(1 << 32, key.into()),
    }
}

pub(crate) fn name_of(module: &Module, callee: Callee) -> String {
    match callee {
        Callee::Function(id) => format!("@{}", symbol_of(module, id.into())),
        Callee::Callback(key) => format!("callback {key}"),
    }
}

/// The attributes of a call and of its callee.
pub(crate) struct Contract<'m> {
    module: &'m Module,
    inst: Option<&'m Inst>,
    lists: [Option<&'m AttrList>; 2],
}

impl<'m> Contract<'m> {
    pub fn new(module: &'m Module, place: Option<Place>, callee: Option<Callee>) -> Self {
        let inst = place.map(|place| &module.functions[place.function][place.inst]);
        let declared = if let Some(Callee::Function(id)) = callee {
            Some(&module.functions[id].attrs)
        } else {
            None
        };
        Self { module, inst, lists: [inst.and_then(Inst::call).map(|call| &call.attrs), declared] }
    }

    fn attrs(&self, set: impl Fn(&AttrList) -> AttrsId) -> impl Iterator<Item = &'m Attr> {
        let ctx = &self.module.ctx;
        self.lists.into_iter().flatten().flat_map(move |list| &ctx[set(list)])
    }

    pub fn has(&self, kind: AttrKind) -> bool {
        self.attrs(|list| list.function).any(|attr| attr.kind() == Some(kind))
    }

    pub fn param_has(&self, index: usize, kind: AttrKind) -> bool {
        self.attrs(|list| list.param(index)).any(|attr| attr.kind() == Some(kind))
    }

    /// Whether the callee may keep an argument, and write through it later.
    pub fn may_keep(&self, index: usize) -> bool {
        self.attrs(|list| list.param(index)).all(|attr| match attr {
            Attr::Captures { other, .. } => other.contains(Captures::PROVENANCE),
            _ => attr.kind() != Some(AttrKind::ByVal),
        })
    }

    /// What stands in the parentheses of an attribute such as `allocsize(0, 1)`.
    pub fn arguments_of(&self, keyword: &str) -> Option<&'m str> {
        self.attrs(|list| list.function).find_map(|attr| {
            let Attr::Other(text) = *attr else { return None };
            str::from_utf8(&self.module.ctx[text])
                .ok()?
                .strip_prefix(keyword)?
                .strip_prefix('(')?
                .strip_suffix(')')
        })
    }

    /// The parameter that has an attribute such as `allocptr`.
    pub fn param_with(&self, keyword: &str, arguments: usize) -> Option<usize> {
        let is_it =
            |attr: &Attr| matches!(*attr, Attr::Other(text) if self.module.ctx[text] == keyword);
        (0..arguments).find(|&index| self.attrs(|list| list.param(index)).any(is_it))
    }

    pub fn abi(&self) -> Option<Abi<'m>> {
        Some(Abi { module: self.module, conv: self.inst?.call()?.conv, lists: self.lists })
    }

    pub fn bundle_tags(&self) -> impl Iterator<Item = (&'m [u8], usize)> {
        let ctx = &self.module.ctx;
        self.inst
            .into_iter()
            .flat_map(Inst::bundles)
            .map(|(tag, operands)| (&*ctx[tag], operands.len()))
    }

    pub fn returned(&self, arguments: usize) -> Option<usize> {
        (0..arguments).find(|&index| self.param_has(index, AttrKind::Returned))
    }

    pub fn result(&self) -> Constraints {
        let ctx = &self.module.ctx;
        let mut constraints =
            Constraints::of(self.module, self.lists.into_iter().flatten().map(|list| list.result));
        if let Some(node) = self.inst.and_then(|inst| inst.metadata.get(Name::RANGE))
            && let [ir::Md::Const(low), ir::Md::Const(high), ..] = *ctx.tuple_operands(node)
        {
            constraints.range = bits_of(ctx, low).zip(bits_of(ctx, high));
        }
        constraints
    }

    /// The bytes after an argument that the callee must write before it reads them.
    pub fn initialized(&self, index: usize) -> impl Iterator<Item = (i64, i64)> {
        let ranges = self.attrs(move |list| list.param(index)).filter_map(|attr| {
            if let Attr::Initializes(ranges) = attr { Some(ranges) } else { None }
        });
        ranges.flatten().copied()
    }
}

/// The pointer that an argument is, if it is a pointer into an object.
pub(crate) fn pointer_argument(
    call: &ForeignCall<'_>,
    module: &Module,
    index: usize,
) -> Option<Pointer> {
    match call.args.get(index)? {
        (ty, value) if module.ctx.is_pointer(*ty) => match value.first()?.content {
            Content::Pointer(pointer) => Some(pointer),
            _ => None,
        },
        _ => None,
    }
}

/// Stores the low word of a scalar, as the running function would.
pub(crate) fn store(
    machine: &mut Machine<'_>,
    layout: &mut InputLayout<'_>,
    at: Pointer,
    scalar: &Scalar,
) -> Run<()> {
    let mut words = Value::new();
    layout.push_words(machine, scalar.sort, &scalar.value, &mut words)?;
    words.first().map_or(Ok(()), |word| machine.store(at, scalar.sort.size().min(8).into(), word))
}

pub(crate) fn reply(
    machine: &mut Machine<'_>,
    layout: &mut InputLayout<'_>,
    call: &ForeignCall<'_>,
    reply: &Reply,
) -> Run<Value> {
    let mut value = Value::new();
    match reply {
        Reply::Scalars(scalars) => {
            for scalar in scalars {
                layout.push_words(machine, scalar.sort, &scalar.value, &mut value)?;
            }
        }
        &Reply::Argument(index) => value.clone_from(&call.args[index].1),
        &Reply::Fresh(size) => value.push(Word::pointer(layout.fresh_buffer(machine, size)?)),
        Reply::Unwind => return Err(Stop::new(Cause::Unwind)),
        Reply::Never => return Err(Stop::new(Cause::Endless)),
    }
    Ok(value)
}

/// How a call ended and where, if that is a behaviour at all.
pub(crate) fn ending(result: Run<Value>) -> Run<(Ending, Option<Place>)> {
    let stop = match result {
        Ok(value) => return Ok((Ending::Returned(value), None)),
        Err(stop) => stop,
    };
    let ending = match &stop.cause {
        Cause::Exit(status) => Ending::Exited(status.clone()),
        Cause::Abort => Ending::Aborted,
        Cause::Unwind => Ending::Unwound,
        Cause::Endless => Ending::Endless,
        _ => return Err(stop),
    };
    Ok((ending, stop.place()))
}

/// Whether the world can go on after a call with this result.
pub(crate) fn survives(result: &Run<Value>) -> bool {
    result.as_ref().err().is_none_or(|stop| matches!(stop.cause, Cause::Unwind))
}

/// Puts in memory what a volatile load was made to give. Optimizers take a later plain load to see either
/// that or what was there before, so whatever depends on these bytes is open.
pub(super) fn leave_loaded(machine: &mut Machine<'_>, access: &Volatile, loaded: Option<u64>) {
    if let (&Content::Pointer(at), Some(bits)) = (&access.pointer.content, loaded) {
        // It fails only for want of memory, which the run then meets itself.
        let _ = machine.set_word(
            at,
            access.size,
            &Word { content: Content::Bits(bits), taint: Taint::OPEN },
        );
    }
}

/// The object that an integer argument may be the address of, however it was scrambled: the only one
/// that `ptrtoint` has exposed and that `is_known` does not hold of.
pub(super) fn leaked_object(
    machine: &Machine<'_>,
    call: &ForeignCall<'_>,
    is_known: impl Fn(Pointer) -> bool,
) -> Option<Pointer> {
    let mut words = call.args.iter().flat_map(|(_, value)| value);
    words.find(|word| word.taint.is_open() && matches!(word.content, Content::Bits(_)))?;
    let mut unknown = machine.exposed_objects().into_iter().filter(|&pointer| !is_known(pointer));
    unknown.next().filter(|_| unknown.next().is_none())
}
