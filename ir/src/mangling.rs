//! The types in the name of an overloaded intrinsic, as in `llvm.memset.p0.i64`.

use std::io::Write;

use bstr::ByteSlice;

use crate::{Context, FloatKind, Type, TypeId};

pub(crate) fn starts_with_type(text: &[u8]) -> bool {
    let stems: [&[u8]; 8] = [b"i", b"f", b"p", b"v", b"a", b"bf", b"nxv", b"ppcf"];
    let digit_after = |stem: &&[u8]| {
        text.strip_prefix(*stem).and_then(<[u8]>::first).is_some_and(u8::is_ascii_digit)
    };
    stems.iter().any(digit_after) || text.starts_with(b"s_") || text.starts_with(b"sl_")
}

/// Splits what follows `llvm.` where its types begin.
pub(crate) fn split_name(name: &[u8]) -> Option<(&[u8], &[u8])> {
    let name = name.strip_prefix(b"llvm.")?;
    let types = memchr::memchr_iter(b'.', name).find(|&dot| starts_with_type(&name[dot + 1..]));
    Some(name.split_at(types.unwrap_or(name.len())))
}

/// `llvm.base.types`. `pointee` is what follows each pointer: nothing, unless pointers are typed.
pub(crate) fn mangled_name(
    ctx: &Context,
    base: &str,
    overloads: &[Option<TypeId>],
    pointee: &str,
) -> Vec<u8> {
    let mut name = format!("llvm.{base}").into_bytes();
    for &ty in overloads.iter().flatten() {
        name.push(b'.');
        mangle(ctx, ty, pointee, &mut name);
    }
    name
}

pub(crate) fn mangle(ctx: &Context, ty: TypeId, pointee: &str, out: &mut Vec<u8>) {
    // Writing to a vector cannot fail.
    let _ = match ctx[ty] {
        Type::Int(width) => write!(out, "i{width}"),
        Type::Float(FloatKind::BFloat) => write!(out, "bf16"),
        Type::Float(FloatKind::PpcFp128) => write!(out, "ppcf128"),
        Type::Float(kind) => write!(out, "f{}", kind.bits()),
        Type::Ptr(space) => write!(out, "p{space}{pointee}"),
        Type::Array { len, .. } => write!(out, "a{len}"),
        Type::Vector { len, scalable, .. } => {
            write!(out, "{}v{len}", if scalable { "nx" } else { "" })
        }
        Type::Named { name, .. } => {
            out.extend_from_slice(&[b"s_", ctx[name].as_bytes(), b"s"].concat());
            return;
        }
        Type::Struct(_) => write!(out, "sl_"),
        _ => write!(out, "Metadata"),
    };
    ctx.members(ty).iter().for_each(|&member| mangle(ctx, member, pointee, out));
    if matches!(ctx[ty], Type::Struct(_)) {
        out.push(b's');
    }
}
