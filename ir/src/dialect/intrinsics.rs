//! The older names and arguments of intrinsics.
//!
//! One that a release lacks altogether stays as it is: that release takes it for an unknown function.

use rustc_hash::FxHashMap;

use super::Dialect;
use crate::intrinsics::Intrinsic;
use crate::mangling::{mangle, mangled_name, split_name};
use crate::read::{Kind, Lexer};
use crate::{AttrKind, AttrList, AttrsId, Context, FuncId, GlobalId, Inst, Module, Param, TypeId};

/// The release from which on an intrinsic's last overloaded type is part of its name.
fn last_overload_since(name: &str) -> u8 {
    match name {
        "powi" => 13,
        "stacksave" | "stackrestore" => 18,
        "va_start" | "va_end" | "va_copy" | "eh.typeid.for" => 19,
        "thread.pointer" => 21,
        _ => 0,
    }
}

/// An argument that calls had up to release 21.
#[derive(Clone, Copy)]
enum Extra {
    /// A lifetime marker's size, first.
    Size,
    /// The alignment of this argument, right after it.
    AlignmentOf(usize),
}

impl Extra {
    fn of(name: &str) -> Option<Self> {
        match name {
            "lifetime.start" | "lifetime.end" => Some(Self::Size),
            "masked.load" | "masked.gather" => Some(Self::AlignmentOf(0)),
            "masked.store" | "masked.scatter" => Some(Self::AlignmentOf(1)),
            _ => None,
        }
    }

    fn index_and_type(self) -> (usize, TypeId) {
        match self {
            Self::Size => (0, TypeId::I64),
            Self::AlignmentOf(pointer) => (pointer + 1, TypeId::I32),
        }
    }
}

/// The first release in which a global's name, followed by what `rest` is about to read, has this spelling.
pub(super) fn spelling_since(name: &[u8], mut rest: Lexer<'_>) -> u8 {
    let Some((intrinsic, (_, types))) = Intrinsic::find(name).zip(split_name(name)) else {
        return 0;
    };
    let has_last_overload =
        types.iter().filter(|&&byte| byte == b'.').count() > usize::from(intrinsic.name == "powi");
    let takes_no_size = intrinsic.name.starts_with("lifetime.")
        && rest.next_token().kind == Kind::Punct(b'(')
        && rest.next_token().text == b"ptr";
    if takes_no_size {
        22
    } else if has_last_overload {
        last_overload_since(intrinsic.name)
    } else {
        0
    }
}

fn old_name(
    ctx: &Context,
    intrinsic: Intrinsic,
    signature: TypeId,
    dialect: Dialect,
) -> Option<Vec<u8>> {
    let (release, name) = (dialect.release(), intrinsic.name);
    let mut overloads: Vec<_> = intrinsic
        .overloads(ctx, ctx.signature(signature)?)?
        .into_iter()
        .filter(Option::is_some)
        .collect();
    if release < last_overload_since(name) {
        overloads.pop();
    }
    let base = match name {
        _ if release >= intrinsic.since => name.to_owned(),
        "get.rounding" => "flt.rounds".to_owned(),
        "vector.reduce.fadd" | "vector.reduce.fmul" => {
            overloads.insert(0, overloads[0].map(|vector| ctx.scalar_type(vector)));
            format!("experimental.{}", name.replace("reduce", "reduce.v2"))
        }
        _ if name.starts_with("vector.") || name == "stepvector" => format!("experimental.{name}"),
        _ => name.to_owned(),
    };
    // A masked access points to its vector, or to each of its elements.
    let mut pointee = Vec::new();
    if dialect.has_typed_pointers() {
        let data = overloads.first().copied().flatten();
        let ty = match name {
            "masked.load" | "masked.store" => data?,
            "masked.gather" | "masked.scatter" => ctx.scalar_type(data?),
            _ => TypeId::I8,
        };
        mangle(ctx, ty, "i8", &mut pointee);
    }
    Some(mangled_name(ctx, &base, &overloads, &String::from_utf8_lossy(&pointee)))
}

fn with_gap(attrs: &AttrList, at: usize) -> AttrList {
    let mut shifted = attrs.clone();
    for index in at..attrs.params().len() {
        shifted.set_param(index + 1, attrs.param(index));
    }
    shifted.set_param(at, AttrsId::EMPTY);
    shifted
}

pub(super) fn downgrade(module: &mut Module, dialect: Dialect) {
    if dialect == Dialect::LATEST {
        return;
    }
    let mut widened = FxHashMap::<FuncId, (Extra, TypeId)>::default();
    for id in module.functions.ids().collect::<Vec<_>>() {
        let Some(intrinsic) = Intrinsic::find(module.name_of(id)) else { continue };
        let Some(name) = old_name(&module.ctx, intrinsic, module.functions[id].signature, dialect)
        else {
            // With a type that it cannot have, a verified module never calls it.
            module.remove(id.into());
            continue;
        };
        if module.name_of(id) != name.as_slice() {
            let name = module.fresh_name(name);
            module.rename(id.into(), Some(name));
        }
        if let Some(extra) = Extra::of(intrinsic.name) {
            let (function, (index, ty)) = (&mut module.functions[id], extra.index_and_type());
            function.params.insert(index, Param { ty, name: None });
            function.attrs = with_gap(&function.attrs, index);
            let types: Vec<TypeId> = function.params.iter().map(|param| param.ty).collect();
            function.signature = module.ctx.function_type(function.result, &types, false);
            widened.insert(id, (extra, function.signature));
        }
    }
    if widened.is_empty() {
        return;
    }
    for id in module.functions.ids().collect::<Vec<_>>() {
        for inst in module.functions[id].insts.values_mut().filter(|inst| inst.call().is_some()) {
            let callee =
                inst.operands[0].as_const().and_then(|callee| module.ctx.as_global(callee));
            if let Some(GlobalId::Function(callee)) = callee
                && let Some(&(extra, signature)) = widened.get(&callee)
            {
                add_argument(&mut module.ctx, inst, extra, signature);
            }
        }
    }
}

fn add_argument(ctx: &mut Context, inst: &mut Inst, extra: Extra, signature: TypeId) {
    let (index, ty) = extra.index_and_type();
    let Some(call) = inst.call_mut() else { return };
    let value = match extra {
        // The whole object.
        Extra::Size => -1,
        Extra::AlignmentOf(pointer) => {
            let attrs = call.attrs.param(pointer);
            call.attrs.set_param(pointer, ctx.without_attrs(attrs, &[AttrKind::Align]));
            ctx.int_attr(attrs, AttrKind::Align).unwrap_or(1).into()
        }
    };
    (call.signature, call.attrs) = (signature, with_gap(&call.attrs, index));
    inst.operands.insert(index + 1, ctx.signed_int(ty, value).into());
}
