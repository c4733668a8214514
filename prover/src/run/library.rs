//! The functions of the C library of which more is known than of an unknown function.

use ir::{Flags, FloatKind, FloatPredicate, FuncId, Location, ModRef, TypeId};

use super::Run;
use super::calls::Site;
use crate::globals::ERRNO;
use crate::ops::float::Format;
use crate::term::Sort;
use crate::value::{Encoded, Lane, Lanes, regroup, select};

const INFINITY: f64 = f64::INFINITY;
/// The most bytes that a comparison may have.
const LONGEST_COMPARISON: u64 = 32;

/// Arguments for which glibc leaves errno alone, as it does for NaNs: for `double`, and for `float`.
/// For any other it is only known that equal arguments do the same.
type Harmless = ([f64; 2], [f32; 2]);

#[rustfmt::skip]
const MATH: &[(&str, Harmless)] = &[
    ("fabs floor ceil trunc round roundeven rint nearbyint", ([-INFINITY, INFINITY], [f32::NEG_INFINITY, f32::INFINITY])),
    ("sqrt", ([0.0, INFINITY], [0.0, f32::INFINITY])),
    ("log log2 log10 logb", ([0f64.next_up(), INFINITY], [0f32.next_up(), f32::INFINITY])),
    ("log1p", ([(-1f64).next_up(), INFINITY], [(-1f32).next_up(), f32::INFINITY])),
    ("acos asin", ([-1.0, 1.0], [-1.0, 1.0])),
    ("acosh", ([1.0, INFINITY], [1.0, f32::INFINITY])),
    ("atanh", ([(-1f64).next_up(), 1f64.next_down()], [(-1f32).next_up(), 1f32.next_down()])),
    ("sin cos tan", ([f64::MIN, f64::MAX], [f32::MIN, f32::MAX])),
    ("cosh sinh", ([-710.0, 710.0], [-89.0, 89.0])),
    ("exp", ([-745.0, 709.0], [-103.0, 88.0])),
    ("exp2", ([-1074.0, 1023.0], [-149.0, 127.0])),
    ("exp10", ([-323.0, 308.0], [-44.0, 38.0])),
    ("expm1", ([-INFINITY, 709.0], [f32::NEG_INFINITY, 88.0])),
];

/// Calls of these come back without a return.
const RETURN_TWICE: [&str; 7] =
    ["setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "savectx", "vfork", "getcontext"];

#[derive(Clone, Copy)]
pub(super) enum Known {
    ErrnoLocation,
    /// With whether the sign of the result says more than that the bytes differ.
    Compare(bool),
    Math(&'static str, FloatKind, &'static Harmless),
}

impl<'a> Run<'a> {
    pub(super) fn library_function(&self, id: FuncId, site: &Site<'a>) -> Encoded<Option<Known>> {
        let (ctx, name) = (&self.module.ctx, self.module.name_of(id).to_string());
        let is_size = |ty| ctx.int_width(ty) == Some(self.world.pointer_bits);
        Ok(match (&*name, site.result, &site.types[..]) {
            _ if RETURN_TWICE.contains(&&*name) => return Err(format!("@{name}")),
            ("__errno_location", TypeId::PTR, []) => Some(Known::ErrnoLocation),
            ("memcmp" | "bcmp", TypeId::I32, &[TypeId::PTR, TypeId::PTR, size])
                if is_size(size) =>
            {
                Some(Known::Compare(name == "memcmp"))
            }
            (_, TypeId::DOUBLE | TypeId::FLOAT, &[ty]) if ty == site.result => {
                let base = if ty == TypeId::FLOAT { name.strip_suffix('f') } else { Some(&*name) };
                MATH.iter().find_map(|(names, harmless)| {
                    let name = names.split(' ').find(|&name| Some(name) == base)?;
                    Some(Known::Math(name, ctx.float_kind(ty)?, harmless))
                })
            }
            _ => None,
        })
    }

    pub(super) fn call_library(&mut self, known: Known, site: &Site<'a>) -> Encoded<Lanes<'a>> {
        match known {
            Known::ErrnoLocation => Ok(vec![self.pointer_to(ERRNO)]),
            Known::Compare(is_ordered) => {
                Ok(vec![self.compare_bytes(&site.args.concat(), is_ordered)?])
            }
            Known::Math(name, kind, harmless) => {
                if site.signature.effects().get(Location::Errno).contains(ModRef::WRITE) {
                    self.set_errno(name, kind, harmless, site.args[0][0])?;
                }
                self.arithmetic(name, Flags::empty(), site.result, &site.args)
            }
        }
    }

    fn set_errno(
        &mut self,
        name: &str,
        kind: FloatKind,
        harmless: &Harmless,
        arg: Lane<'a>,
    ) -> Encoded<()> {
        let (format, x) = (Format::of(kind).expect("an IEEE format"), arg.bits);
        if harmless.0 == [-INFINITY, INFINITY] {
            return Ok(());
        }
        let [low, high] = match kind {
            FloatKind::Float => harmless.1.map(|bound| x.like(bound.to_bits())),
            _ => harmless.0.map(|bound| x.like(bound.to_bits())),
        };
        let code = self.terms.input(&format!("errno.{name}.{}", x.width()), &[x], Sort::Bits(32));
        let is_outside = format.compare(FloatPredicate::Olt, x, low)
            | format.compare(FloatPredicate::Ogt, x, high);
        let errno = self.pointer_to(ERRNO);
        let new = regroup(&[Lane::new(code, arg.poison)], 8, self.module.layout.is_big_endian());
        let bytes = select(arg.poison | is_outside & !code.is(0), &new, &self.read(errno, 4)?);
        self.write(errno, bytes, 4)
    }

    fn compare_bytes(&mut self, args: &[Lane<'a>], is_ordered: bool) -> Encoded<Lane<'a>> {
        let (terms, size) = (self.terms, self.byte_count(args[2]));
        self.gap_if(size.like(LONGEST_COMPARISON).ult(size), "so long a comparison of memory");
        let (mut sides, count) =
            (Vec::new(), size.as_u64().unwrap_or(u64::MAX).min(LONGEST_COMPARISON));
        for &pointer in &args[..2] {
            let pointer = self.access(pointer, size, 1, ModRef::READ)?;
            sides.push(self.read(pointer, count)?);
        }
        let magnitude = self.choose.pinned("memcmp", 32);
        let any = magnitude.is(0).ite(magnitude.like(1u8), magnitude);
        let mut result = terms.zero(32);
        for (at, (&a, &b)) in sides[0].iter().zip(&sides[1]).enumerate().rev() {
            let counts = size.like(at).ult(size);
            let ((a_open, a), (b_open, b)) = (a.settle(), b.settle());
            self.gap_if(
                counts & (a_open | b_open),
                "a comparison of memory that holds undef or poison",
            );
            [a, b].into_iter().for_each(|byte| self.reveal(Lane { poison: !counts, ..byte }));
            let positive = any & !any.sign_mask();
            let ordered = a
                .bits
                .ult(b.bits)
                .ite(any | any.sign_mask(), positive.is(0).ite(any.like(1u8), positive));
            result = (counts & !a.bits.equals(b.bits))
                .ite(if is_ordered { ordered } else { any }, result);
        }
        Ok(Lane::defined(result))
    }
}
