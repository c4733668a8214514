//! Brings intrinsics up to date as LLVM 22 does when it reads: names, signatures and attributes.
//!
//! Like LLVM, it declares what is new at the end of the module.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::intrinsics::Intrinsic;
use crate::mangling::{mangled_name, split_name};
use crate::verify::has_valid_attributes;
use crate::{
    Attr, AttrKind, AttrList, CastOp, ConstId, Context, FuncId, Function, GlobalId, Inst, InstId,
    Linkage, Module, Name, Op, Signature, Symbol, Type, TypeId, Value,
};

/// A call to an intrinsic that the text does not declare. Its callee is still to be filled in.
pub(super) struct ImplicitCall {
    pub(super) name: Name,
    pub(super) function: FuncId,
    pub(super) inst: InstId,
}

pub(super) fn is_debug_intrinsic(name: &[u8]) -> bool {
    matches!(
        name.strip_prefix(b"llvm.dbg."),
        Some(b"value" | b"declare" | b"assign" | b"addr" | b"label")
    )
}

/// How the arguments of an old call differ from today's.
#[derive(Clone, Copy)]
enum Change {
    None,
    /// A lifetime marker's size, which went in release 22.
    DropSize,
    /// The argument at `at` is the alignment of these pointer arguments.
    Alignment {
        at: usize,
        pointers: &'static [usize],
    },
    /// Flags were added at the end, up to this many arguments.
    AddFlags(usize),
}

fn todays_name(name: &[u8]) -> Option<Intrinsic> {
    let (base, types) = split_name(name)?;
    match base {
        b"flt.rounds" => Intrinsic::named("get.rounding"),
        b"invariant.group.barrier" => Intrinsic::named("launder.invariant.group"),
        b"experimental.vector.reduce" if types.starts_with(b".v2.fadd") => {
            Intrinsic::named("vector.reduce.fadd")
        }
        b"experimental.vector.reduce" if types.starts_with(b".v2.fmul") => {
            Intrinsic::named("vector.reduce.fmul")
        }
        _ => Intrinsic::find(name).or_else(|| {
            let promoted = base.strip_prefix(b"experimental.")?;
            Intrinsic::named(promoted)
                .filter(|_| promoted.starts_with(b"vector.") || promoted == b"stepvector")
        }),
    }
}

impl Change {
    fn of(intrinsic: Intrinsic, arity: usize) -> Self {
        match (intrinsic.name, arity) {
            ("lifetime.start" | "lifetime.end", 2) => Self::DropSize,
            ("memcpy" | "memmove", 5) => Self::Alignment { at: 3, pointers: &[0, 1] },
            ("memset", 5) => Self::Alignment { at: 3, pointers: &[0] },
            ("masked.load" | "masked.gather", 4) => Self::Alignment { at: 1, pointers: &[0] },
            ("masked.store" | "masked.scatter", 4) => Self::Alignment { at: 2, pointers: &[1] },
            ("ctlz" | "cttz", 1) => Self::AddFlags(2),
            ("objectsize", 2 | 3) => Self::AddFlags(4),
            _ => Self::None,
        }
    }

    fn apply<T: Clone>(self, list: &mut Vec<T>, flag: T) {
        match self {
            Self::None => {}
            Self::DropSize => drop(list.remove(0)),
            Self::Alignment { at, .. } => drop(list.remove(at)),
            Self::AddFlags(arity) => list.resize(arity, flag),
        }
    }
}

#[derive(Clone, Copy)]
struct Replacement {
    callee: ConstId,
    signature: TypeId,
    old_arity: usize,
    change: Change,
}

pub(super) fn intrinsics(module: &mut Module, implicit_calls: Vec<ImplicitCall>) {
    declare_implicit(module, implicit_calls);
    let mut replacements = FxHashMap::default();
    for id in declared_intrinsics(module) {
        if is_debug_intrinsic(module.name_of(id)) {
            module.remove(id.into());
        } else if let Some(replacement) = upgrade_declaration(module, id) {
            replacements.insert(id.into(), replacement);
        }
    }
    if !replacements.is_empty() {
        replace(module, &replacements);
    }
    // LLVM puts its own attributes in place of those written, so wrong ones are no error.
    for id in declared_intrinsics(module) {
        if !has_valid_attributes(module, &module.functions[id]) {
            module.functions[id].attrs = AttrList::default();
            upgrade_declaration(module, id);
        }
    }
}

fn declared_intrinsics(module: &Module) -> Vec<FuncId> {
    let is_intrinsic = |&id: &FuncId| {
        module.functions[id].is_declaration() && module.name_of(id).starts_with(b"llvm.")
    };
    module.functions.ids().filter(is_intrinsic).collect()
}

fn replace(module: &mut Module, replacements: &FxHashMap<GlobalId, Replacement>) {
    for id in module.functions.ids().collect::<Vec<_>>() {
        let calls: Vec<(InstId, Replacement)> = module.functions[id]
            .instructions()
            .filter(|(_, inst)| inst.call().is_some())
            .filter_map(|(inst, call)| {
                let callee = module.ctx.as_global(call.operands[0].as_const()?)?;
                Some((inst, *replacements.get(&callee)?))
            })
            .collect();
        if !calls.is_empty() {
            upgrade_calls(&mut module.ctx, &mut module.functions[id], &calls);
        }
    }
    replacements.keys().for_each(|&old| module.remove(old));

    // LLVM declares a new lifetime marker only for a call that it keeps.
    let is_marker = |replacement: &&Replacement| matches!(replacement.change, Change::DropSize);
    let mut unused: FxHashSet<ConstId> =
        replacements.values().filter(is_marker).map(|marker| marker.callee).collect();
    if !unused.is_empty() {
        let calls = module
            .functions
            .values()
            .flat_map(Function::instructions)
            .filter(|(_, inst)| inst.call().is_some());
        calls
            .filter_map(|(_, call)| call.operands[0].as_const())
            .for_each(|callee| _ = unused.remove(&callee));
        for marker in
            unused.into_iter().filter_map(|marker| module.ctx.as_global(marker)).collect::<Vec<_>>()
        {
            module.remove(marker);
        }
    }
}

/// LLVM 22 leaves this unused declaration behind when it upgrades a lifetime marker. Doing the same
/// keeps what it reads from our output equal to what it reads from our input.
fn declare_leftover_marker(module: &mut Module, marker: Intrinsic) {
    let signature = module.ctx.function_type(TypeId::VOID, &[TypeId::I64], false);
    declare(module, format!("llvm.{}.i64", marker.name).as_bytes(), signature);
}

/// The declaration with this name and type, which is added if there is none.
fn declare(module: &mut Module, name: &[u8], signature: TypeId) -> FuncId {
    if let Some(id) =
        module.find_function(name).filter(|&id| module.functions[id].signature == signature)
    {
        return id;
    }
    let symbol = Symbol::new(module.fresh_name(name), Linkage::External);
    module.add_function(Function::new(&module.ctx, symbol, signature))
}

fn declare_implicit(module: &mut Module, mut calls: Vec<ImplicitCall>) {
    calls.reverse();
    calls.sort_by(|left, right| module.ctx[left.name].cmp(&module.ctx[right.name]));
    let mut declared = FxHashMap::default();
    for ImplicitCall { name, function, inst } in calls {
        let Some(signature) = module.functions[function][inst].call().map(|call| call.signature)
        else {
            continue;
        };
        let id = *declared.entry((name, signature)).or_insert_with(|| {
            let ctx = &module.ctx;
            let mangled = Intrinsic::find(&ctx[name]).and_then(|intrinsic| {
                Some(mangled_name(
                    ctx,
                    intrinsic.name,
                    &intrinsic.overloads(ctx, ctx.signature(signature)?)?,
                    "",
                ))
            });
            let name = mangled.unwrap_or_else(|| ctx[name].to_vec());
            declare(module, &name, signature)
        });
        module.functions[function][inst].operands[0] = module.address_of(id).into();
    }
}

/// Sets the attributes of a known intrinsic, and replaces it if its name or signature is old.
fn upgrade_declaration(module: &mut Module, old: FuncId) -> Option<Replacement> {
    let intrinsic = todays_name(module.name_of(old))?;
    let mut signature = module.ctx.signature(module.functions[old].signature)?.clone();
    let old_arity = signature.params.len();
    let change = Change::of(intrinsic, old_arity);
    let mut params = signature.params.to_vec();
    change.apply(&mut params, TypeId::I1);
    signature = Signature { params: params.into(), ..signature };
    let name = mangled_name(
        &module.ctx,
        intrinsic.name,
        &intrinsic.overloads(&module.ctx, &signature)?,
        "",
    );

    let ty = module.ctx.intern_type(Type::Function(signature.clone()));
    let is_current = matches!(change, Change::None) && module.name_of(old) == name.as_slice();
    let new = if is_current {
        old
    } else {
        module.rename(GlobalId::Function(old), None);
        if let Change::DropSize = change {
            declare_leftover_marker(module, intrinsic);
        }
        declare(module, &name, ty)
    };
    intrinsic.set_attributes(&mut module.ctx, &signature, &mut module.functions[new].attrs);
    (!is_current).then(|| Replacement {
        callee: module.address_of(new),
        signature: ty,
        old_arity,
        change,
    })
}

fn upgrade_calls(ctx: &mut Context, function: &mut Function, calls: &[(InstId, Replacement)]) {
    let mut dropped = SecondaryMap::<InstId, bool>::new();
    for &(id, Replacement { callee, signature, old_arity, change }) in calls {
        let old_args = function[id].args().to_vec();
        if old_args.len() != old_arity {
            // The verifier will judge this call as it is written.
            function[id].operands[0] = callee.into();
            continue;
        }
        let mut args = old_args.clone();
        change.apply(&mut args, ConstId::FALSE.into());
        let mut attrs = function[id].call().map(|call| call.attrs.clone()).unwrap_or_default();
        match change {
            Change::DropSize => {
                // Markers now apply only to a whole `alloca`.
                match marked_alloca(ctx, function, args[0]) {
                    Some(alloca) => args[0] = alloca,
                    None => dropped[id] = true,
                }
                attrs = AttrList::default();
            }
            Change::Alignment { at, pointers } => {
                attrs.remove_param(at);
                let align = old_args[at]
                    .as_const()
                    .and_then(|align| ctx.as_u64(align))
                    .filter(|align| align.is_power_of_two());
                for (&pointer, align) in pointers.iter().zip(align.into_iter().cycle()) {
                    attrs.set_param(
                        pointer,
                        ctx.with_attr(attrs.param(pointer), Attr::Int(AttrKind::Align, align)),
                    );
                }
            }
            Change::None | Change::AddFlags(_) => {}
        }
        let inst = &mut function[id];
        let bundles = inst.operands[1 + old_args.len()..].to_vec();
        inst.operands = [callee.into()].into_iter().chain(args).chain(bundles).collect();
        if let Some(call) = inst.call_mut() {
            (call.signature, call.attrs) = (signature, attrs);
        }
    }
    if dropped.values().any(|&dropped| dropped) {
        for block in function.layout.clone() {
            function.retain_insts(block, |id, inst| {
                !dropped[id] || inst.is_terminator() || inst.ty != TypeId::VOID
            });
        }
    }
}

/// The `alloca` that a pointer is, behind casts that keep its address and address space.
fn marked_alloca(ctx: &Context, function: &Function, mut pointer: Value) -> Option<Value> {
    let is_zero = |index: &Value| index.as_const().is_some_and(|index| ctx.is_zero(index));
    // Unreachable code may hold a cycle.
    for _ in 0..super::MAX_DEPTH {
        let Inst { op, operands, .. } = &function[pointer.as_inst()?];
        match op {
            Op::Alloca { .. } => return Some(pointer),
            Op::Cast(CastOp::BitCast) => pointer = operands[0],
            Op::Gep { .. } if operands[1..].iter().all(is_zero) => pointer = operands[0],
            _ => return None,
        }
    }
    None
}
