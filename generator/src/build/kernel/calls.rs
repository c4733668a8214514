//! Calls of unknown functions, of helpers that are built for the call, and of constrained intrinsics.

use ir::{
    Attr, AttrKind, Call, Constant, Linkage, Location, Md, MemoryEffects, ModRef, TypeId, Value,
};
use smallvec::SmallVec;

use super::{Kernel, Style};
use crate::features::Feature;

/// Unknown functions: the name, whether it takes a pointer, what it does to the memory of its
/// argument and to other memory, and whether it always returns.
const UNKNOWN: &[(&str, bool, ModRef, ModRef, bool)] = {
    const NONE: ModRef = ModRef::empty();
    &[
        ("unknown.value", false, ModRef::all(), ModRef::all(), false),
        ("unknown.value", false, ModRef::all(), ModRef::all(), false),
        ("unknown.pointer", true, ModRef::all(), ModRef::all(), false),
        ("unknown.pointer", true, ModRef::all(), ModRef::all(), false),
        ("unknown.pure", false, NONE, NONE, true),
        ("unknown.partial", false, NONE, NONE, false),
        ("unknown.reader", false, ModRef::READ, ModRef::READ, true),
        ("unknown.reads", true, ModRef::READ, NONE, true),
        ("unknown.updates", true, ModRef::all(), NONE, true),
    ]
};

/// Constrained intrinsics, each with its number of operands.
const CONSTRAINED: &[(&str, usize)] = &[
    ("fadd", 2),
    ("fsub", 2),
    ("fmul", 2),
    ("fdiv", 2),
    ("sqrt", 1),
    ("fma", 3),
    ("rint", 1),
    ("nearbyint", 1),
];
const ROUNDINGS: &[&str] =
    &["round.tonearest", "round.tonearest", "round.dynamic", "round.dynamic", "round.downward"];
const EXCEPTIONS: &[&str] = &["fpexcept.ignore", "fpexcept.maytrap", "fpexcept.strict"];

impl Kernel<'_, '_> {
    pub(super) fn unknown_call(&mut self) -> Option<()> {
        (!self.g.config.without.has("unknown-functions")).then_some(())?;
        let (name, takes_pointer, argument, other, returns) = self.pick(UNKNOWN);
        let arg = if takes_pointer { self.buffer(4).base } else { self.leaf(TypeId::I32) };
        let call = self.g.external_call(name, TypeId::I32, &[arg]);
        let (callee, memory) = (
            self.g.module.find_function(name)?,
            MemoryEffects::everywhere(other).with(Location::Argument, argument),
        );
        if returns {
            self.g.module.functions[callee].attrs.function = self.g.well_behaved(memory);
        } else if memory != MemoryEffects::ANY {
            self.g.module.functions[callee].attrs.function =
                self.g.module.ctx.intern_attrs([Attr::Memory(memory)]);
        }
        if self.chance(if argument.contains(ModRef::WRITE) { 25 } else { 75 }) {
            self.owe(call.into());
        }
        Some(())
    }

    /// Builds another kernel, mostly an internal one, and calls it once or twice.
    pub(super) fn helper_call(&mut self) -> Option<()> {
        self.g.may_nest().filter(|()| self.loops.is_empty())?;
        let (style, nesting) =
            (Style { result: self.style.main, ..self.style.clone() }, self.g.frame.nesting + 2);
        let start = self.g.frame.records.start;
        let records = start..(start + 3).min(self.g.frame.records.end);
        self.g.frame.records.start = records.end;
        let mut sizes = SmallVec::<[_; 4]>::new();
        let id = self.g.kernel(style, records, "helper", |helper| {
            helper.g.frame.nesting = nesting;
            match helper.g.rng.below(5) {
                0 => helper.initialize_parameter(),
                1..=3 => _ = helper.load_statement(),
                _ => _ = helper.parameter(helper.style.main, []),
            }
            let statements = helper.g.rng.below(3);
            helper.statements(statements);
            helper.leave_function(0, 1);
            if helper.chance_of("dead-argument", 10) {
                helper.parameter(helper.style.other, []);
            }
            sizes.extend(helper.buffers.iter().map(|buffer| (buffer.base, buffer.size)));
        });
        if self.chance(80) {
            self.g.module.functions[id].symbol.linkage = Linkage::Internal;
        }
        let helper = &self.g.module.functions[id];
        let (params, signature) = (helper.params.clone(), helper.signature);
        for _ in 0..self.pick(&[1, 1, 2]) {
            let args = (0..).zip(&params).map(|(index, param)| {
                match sizes.iter().find(|entry| entry.0 == Value::Arg(index)) {
                    Some(&(_, size)) => self.buffer(size).base,
                    None if self.chance(30) => self.constant(param.ty),
                    None => self.leaf(param.ty),
                }
            });
            let (args, callee): (SmallVec<[_; 6]>, _) =
                (args.collect(), self.g.module.address_of(id));
            let result = self.g.builder().call(Call::new(signature), callee.into(), &args);
            if self.chance(80) {
                self.owe(result.into());
            }
        }
        Some(())
    }

    pub(super) fn wants_strict(&mut self) -> bool {
        self.g.config.aim.favours("strictfp") || self.g.uses(Feature::StrictFp, 50)
    }

    /// A whole `strictfp` function: a few constrained operations, some of them unused or repeated.
    pub(super) fn strict_body(&mut self) {
        let ty = self.style.result;
        let strict = self.g.module.ctx.intern_attrs([Attr::Flag(AttrKind::StrictFp)]);
        self.g.frame.function.attrs.function = strict;
        let mut result = self.leaf(ty);
        for _ in 0..self.g.rng.between(1, 3) {
            let (name, operands) = self.pick(CONSTRAINED);
            let mut args: SmallVec<[_; 5]> = (0..operands)
                .map(|index| match self.g.rng.below(10) {
                    0..=6 if index == 0 => result,
                    0..=7 => self.constant(ty),
                    _ => self.leaf(ty),
                })
                .collect();
            for words in [ROUNDINGS, EXCEPTIONS] {
                let (word, ctx) = (self.g.rng.pick(words), &mut self.g.module.ctx);
                let word = Constant::Metadata(Md::String(ctx.intern_name(word)));
                args.push(ctx.constant(TypeId::METADATA, word).into());
            }
            let name = format!("llvm.experimental.constrained.{name}.f{}", self.width(ty));
            for _ in 0..self.pick(&[1, 1, 1, 2]) {
                let call = self.g.external_call(&name, ty, &args);
                self.g.last_inst().call_mut().expect("a call").attrs.function = strict;
                result = self.note(call);
            }
        }
        self.g.builder().ret(Some(result));
    }
}
