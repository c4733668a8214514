//! The signatures and attributes of the intrinsics that front ends commonly call.
//!
//! An intrinsic that is not listed is treated as any other declaration.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::mangling::{mangled_name, split_name};
use crate::{
    Attr, AttrKind, AttrList, AttrsId, Captures, Context, FuncId, Function, Linkage, Location,
    MemoryEffects, ModRef, Module, Signature, Symbol, Type, TypeId,
};
use Pattern::*;

/// A type in a signature. A number is an overloaded type's place in the name.
#[derive(Clone, Copy)]
enum Pattern {
    Is(TypeId),
    /// An integer or a vector of them.
    Int(usize),
    /// A float or a vector of them.
    Float(usize),
    Ptr(usize),
    Vector(usize),
    Any(usize),
    /// The element of an overloaded vector.
    Lane(usize),
    /// `i1`, in the shape of an overloaded type.
    Mask(usize),
    Pair(&'static Pattern, &'static Pattern),
    /// An argument that must be a plain constant.
    Imm(&'static Pattern),
}

#[derive(Clone, Copy)]
enum Effects {
    /// Touches no memory, and may be run speculatively.
    Pure,
    /// Touches only what its arguments point to, and keeps none of them.
    Arguments,
    /// Touches no memory that the module can reach.
    Hidden,
    /// Left as declared.
    Other,
}

struct Family {
    /// Without `llvm.`. Those that came after release 11 have their first release after a colon.
    names: &'static str,
    result: Pattern,
    params: &'static [Pattern],
    effects: Effects,
}

const VOID: Pattern = Is(TypeId::VOID);
const I1: Pattern = Is(TypeId::I1);
const I8: Pattern = Is(TypeId::I8);
const I32: Pattern = Is(TypeId::I32);
const I64: Pattern = Is(TypeId::I64);
const FLAG: Pattern = Imm(&I1);

const fn family(
    effects: Effects,
    names: &'static str,
    result: Pattern,
    params: &'static [Pattern],
) -> Family {
    Family { names, result, params, effects }
}

#[rustfmt::skip]
const FAMILIES: &[Family] = {
    use Effects::*;
    &[
        family(Pure, "bswap bitreverse ctpop", Int(0), &[Int(0)]),
        family(Pure, "abs:12 ctlz cttz", Int(0), &[Int(0), FLAG]),
        family(Pure, "smax:12 smin:12 umax:12 umin:12 clmul:22 expect", Int(0), &[Int(0), Int(0)]),
        family(Pure, "sadd.sat ssub.sat uadd.sat usub.sat sshl.sat:12 ushl.sat:12", Int(0), &[Int(0), Int(0)]),
        family(Pure, "expect.with.probability", Int(0), &[Int(0), Int(0), Imm(&Is(TypeId::DOUBLE))]),
        family(Pure, "fshl fshr", Int(0), &[Int(0), Int(0), Int(0)]),
        family(Pure, "scmp:19 ucmp:19", Int(0), &[Int(1), Int(1)]),
        family(Pure, "sadd.with.overflow ssub.with.overflow smul.with.overflow", Pair(&Int(0), &Mask(0)), &[Int(0), Int(0)]),
        family(Pure, "uadd.with.overflow usub.with.overflow umul.with.overflow", Pair(&Int(0), &Mask(0)), &[Int(0), Int(0)]),
        family(Pure, "smul.fix umul.fix smul.fix.sat umul.fix.sat", Int(0), &[Int(0), Int(0), Imm(&I32)]),

        family(Pure, "fabs sqrt canonicalize floor ceil trunc rint nearbyint round roundeven", Float(0), &[Float(0)]),
        family(Pure, "sin cos exp exp2 log log2 log10 exp10:18 arithmetic.fence:13", Float(0), &[Float(0)]),
        family(Pure, "tan:19 asin:19 acos:19 atan:19 sinh:19 cosh:19 tanh:19", Float(0), &[Float(0)]),
        family(Pure, "pow copysign atan2:20", Float(0), &[Float(0), Float(0)]),
        family(Pure, "minnum maxnum minimum maximum minimumnum:20 maximumnum:20", Float(0), &[Float(0), Float(0)]),
        family(Pure, "fma fmuladd", Float(0), &[Float(0), Float(0), Float(0)]),
        family(Pure, "powi ldexp:17", Float(0), &[Float(0), Int(1)]),
        family(Pure, "frexp:17", Pair(&Float(0), &Int(1)), &[Float(0)]),
        family(Pure, "modf:21 sincos:20", Pair(&Float(0), &Float(0)), &[Float(0)]),
        family(Pure, "lround llround lrint llrint fptosi.sat:12 fptoui.sat:12", Int(0), &[Float(1)]),
        family(Pure, "is.fpclass:15", Mask(0), &[Float(0), Imm(&I32)]),

        family(Pure, "vector.reduce.add:12 vector.reduce.mul:12 vector.reduce.and:12", Lane(0), &[Vector(0)]),
        family(Pure, "vector.reduce.or:12 vector.reduce.xor:12", Lane(0), &[Vector(0)]),
        family(Pure, "vector.reduce.smax:12 vector.reduce.smin:12", Lane(0), &[Vector(0)]),
        family(Pure, "vector.reduce.umax:12 vector.reduce.umin:12", Lane(0), &[Vector(0)]),
        family(Pure, "vector.reduce.fmax:12 vector.reduce.fmin:12", Lane(0), &[Vector(0)]),
        family(Pure, "vector.reduce.fmaximum:17 vector.reduce.fminimum:17", Lane(0), &[Vector(0)]),
        family(Pure, "vector.reduce.fadd:12 vector.reduce.fmul:12", Lane(0), &[Lane(0), Vector(0)]),
        family(Pure, "vector.reverse:19", Vector(0), &[Vector(0)]),
        family(Pure, "vector.extract:15", Vector(0), &[Vector(1), Imm(&I64)]),
        family(Pure, "vector.insert:15", Vector(0), &[Vector(0), Vector(1), Imm(&I64)]),
        family(Pure, "stepvector:20", Vector(0), &[]),
        family(Other, "masked.load", Vector(0), &[Ptr(1), Mask(0), Vector(0)]),
        family(Other, "masked.store", VOID, &[Vector(0), Ptr(1), Mask(0)]),
        family(Other, "masked.gather", Vector(0), &[Vector(1), Mask(0), Vector(0)]),
        family(Other, "masked.scatter", VOID, &[Vector(0), Vector(1), Mask(0)]),

        family(Arguments, "memcpy memcpy.inline memmove", VOID, &[Ptr(0), Ptr(1), Int(2), FLAG]),
        family(Arguments, "memset memset.inline:15", VOID, &[Ptr(0), I8, Int(1), FLAG]),
        family(Arguments, "lifetime.start lifetime.end", VOID, &[Ptr(0)]),
        family(Arguments, "invariant.start", Is(TypeId::PTR), &[Imm(&I64), Ptr(0)]),
        family(Other, "invariant.end", VOID, &[Is(TypeId::PTR), Imm(&I64), Ptr(0)]),
        family(Other, "launder.invariant.group", Ptr(0), &[Ptr(0)]),
        family(Pure, "strip.invariant.group threadlocal.address:16", Ptr(0), &[Ptr(0)]),
        family(Pure, "ptrmask", Any(0), &[Any(0), Int(1)]),
        family(Pure, "objectsize", Int(0), &[Ptr(1), FLAG, FLAG, FLAG]),
        family(Other, "prefetch", VOID, &[Ptr(0), Imm(&I32), Imm(&I32), Imm(&I32)]),
        family(Other, "stacksave thread.pointer addressofreturnaddress", Ptr(0), &[]),
        family(Other, "stackrestore va_start va_end", VOID, &[Ptr(0)]),
        family(Other, "va_copy", VOID, &[Ptr(0), Ptr(0)]),
        family(Other, "frameaddress", Ptr(0), &[Imm(&I32)]),
        family(Other, "eh.typeid.for", I32, &[Ptr(0)]),

        family(Hidden, "assume", VOID, &[I1]),
        family(Hidden, "sideeffect", VOID, &[]),
        family(Hidden, "experimental.noalias.scope.decl:12", VOID, &[Is(TypeId::METADATA)]),
        family(Other, "trap debugtrap donothing", VOID, &[]),
        family(Other, "ubsantrap:12", VOID, &[Imm(&I8)]),
        family(Other, "is.constant", I1, &[Any(0)]),
        family(Other, "get.rounding:16", I32, &[]),
    ]
};

#[derive(Clone, Copy)]
pub(crate) struct Intrinsic {
    /// Without `llvm.` and without types.
    pub(crate) name: &'static str,
    /// The first release, from 11 on, that has it under this name.
    pub(crate) since: u8,
    family: &'static Family,
}

static BY_NAME: LazyLock<FxHashMap<&[u8], Intrinsic>> = LazyLock::new(|| {
    let members = FAMILIES
        .iter()
        .flat_map(|family| family.names.split(' ').map(move |entry| (entry, family)));
    members
        .map(|(entry, family)| {
            let (name, since) = entry.split_once(':').unwrap_or((entry, "11"));
            (name.as_bytes(), Intrinsic { name, since: since.parse().expect("a release"), family })
        })
        .collect()
});

/// The overloaded types of one declaration, in the order of its name.
pub(crate) type Overloads = [Option<TypeId>; 3];

impl Intrinsic {
    /// The intrinsic that a function of this name is, whatever types the name has.
    pub(crate) fn find(name: &[u8]) -> Option<Self> {
        let (base, types) = split_name(name)?;
        Self::named(base).filter(|intrinsic| types.is_empty() || intrinsic.is_overloaded())
    }

    pub(crate) fn named(base: impl AsRef<[u8]>) -> Option<Self> {
        BY_NAME.get(base.as_ref()).copied()
    }

    fn is_overloaded(self) -> bool {
        self.family
            .params
            .iter()
            .chain([&self.family.result])
            .any(|pattern| !matches!(pattern, Is(_) | Imm(_)))
    }

    pub(crate) fn is_immediate(self, param: usize) -> bool {
        matches!(self.family.params.get(param), Some(Imm(_)))
    }

    /// `None` if the intrinsic cannot have this signature.
    pub(crate) fn overloads(self, ctx: &Context, signature: &Signature) -> Option<Overloads> {
        let Family { result, params, .. } = self.family;
        if signature.variadic || signature.params.len() != params.len() {
            return None;
        }
        let mut overloads = Overloads::default();
        let types = signature.params.iter().chain([&signature.result]);
        let pairs = params.iter().chain([result]).zip(types);
        // The first round binds the overloaded types, which the second may then refer to.
        for is_last in [false, true] {
            if !pairs
                .clone()
                .all(|(pattern, &ty)| pattern.matches(ctx, ty, &mut overloads, is_last))
            {
                return None;
            }
        }
        Some(overloads)
    }

    /// Function attributes and `immarg` as LLVM sets them, whatever a declaration says.
    pub(crate) fn set_attributes(
        self,
        ctx: &mut Context,
        signature: &Signature,
        attrs: &mut AttrList,
    ) {
        let everything = |location| MemoryEffects::NONE.with(location, ModRef::all());
        let memory = match self.family.effects {
            Effects::Pure => Some(MemoryEffects::NONE),
            Effects::Arguments if self.name.starts_with("memset") => {
                Some(MemoryEffects::NONE.with(Location::Argument, ModRef::WRITE))
            }
            Effects::Arguments => Some(everything(Location::Argument)),
            Effects::Hidden if self.name == "assume" => {
                Some(MemoryEffects::NONE.with(Location::Inaccessible, ModRef::WRITE))
            }
            Effects::Hidden => Some(everything(Location::Inaccessible)),
            Effects::Other => None,
        };
        if let Some(memory) = memory {
            use AttrKind::{NoCallback, NoFree, NoUnwind, WillReturn};
            let flags = [NoCallback, NoFree, NoUnwind, WillReturn].map(Attr::Flag);
            let implied = flags.into_iter().chain([Attr::Memory(memory)]);
            attrs.function = match attrs.function {
                AttrsId::EMPTY => ctx.intern_attrs(implied),
                given => implied.fold(given, |set, attr| ctx.with_attr(set, attr)),
            };
        }
        for (index, &ty) in signature.params.iter().enumerate() {
            let attr = match self.family.effects {
                _ if self.is_immediate(index) => Attr::Flag(AttrKind::ImmArg),
                Effects::Arguments if ctx.is_pointer(ty) => {
                    Attr::Captures { other: Captures::empty(), result: Captures::empty() }
                }
                _ => continue,
            };
            attrs.set_param(index, ctx.with_attr(attrs.param(index), attr));
        }
    }
}

impl Module {
    /// The declaration of a known intrinsic such as `memcpy` at these types, which is added if there
    /// is none, just as the reader would make it. `None` if there is no such intrinsic.
    pub fn declare_intrinsic(&mut self, base: &str, signature: TypeId) -> Option<FuncId> {
        let (intrinsic, types) = (Intrinsic::named(base)?, self.ctx.signature(signature)?.clone());
        let name = mangled_name(&self.ctx, base, &intrinsic.overloads(&self.ctx, &types)?, "");
        self.find_function(&name).or_else(|| {
            let symbol = Symbol::new(self.fresh_name(name), Linkage::External);
            let mut function = Function::new(&self.ctx, symbol, signature);
            intrinsic.set_attributes(&mut self.ctx, &types, &mut function.attrs);
            Some(self.add_function(function))
        })
    }
}

impl Pattern {
    fn matches(self, ctx: &Context, ty: TypeId, overloads: &mut Overloads, is_last: bool) -> bool {
        let mut bind = |place: usize| *overloads[place].get_or_insert(ty) == ty;
        let scalar = &ctx[ctx.scalar_type(ty)];
        match self {
            Is(wanted) => ty == wanted,
            Int(place) => matches!(scalar, Type::Int(_)) && bind(place),
            Float(place) => matches!(scalar, Type::Float(_)) && bind(place),
            Ptr(place) => ctx.is_pointer(ty) && bind(place),
            Vector(place) => matches!(ctx[ty], Type::Vector { .. }) && bind(place),
            Any(place) => bind(place),
            Lane(_) | Mask(_) if !is_last => true,
            Lane(place) => overloads[place].is_some_and(|vector| ctx.scalar_type(vector) == ty),
            Mask(place) => {
                *scalar == Type::Int(1)
                    && overloads[place].is_some_and(|shape| ctx.lanes(shape) == ctx.lanes(ty))
            }
            Imm(pattern) => pattern.matches(ctx, ty, overloads, is_last),
            Pair(first, second) => ctx.struct_body(ty).is_some_and(|body| match *body.fields {
                [left, right] => {
                    first.matches(ctx, left, overloads, is_last)
                        && second.matches(ctx, right, overloads, is_last)
                }
                _ => false,
            }),
        }
    }
}
