//! The condition under which a math call may set errno.

use ir::FloatPredicate::{self, Oge, Ogt, Ole, Olt};
use ir::{CastOp, Constant, Context, FloatKind, Function, Inst, Op, Value};
use rustc_apfloat::ieee::{Double, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};
use smallvec::SmallVec;

use super::faults;
use super::table::{self, Bounds, MathFunction};
use crate::report::Run;

/// `fcmp predicate argument, bound`
#[derive(Clone, Copy)]
pub(super) struct Comparison {
    pub(super) argument: usize,
    pub(super) predicate: FloatPredicate,
    /// In the format of the argument.
    pub(super) bound: u128,
}

/// The call must run if any of these holds.
pub(super) type Guard = SmallVec<[Comparison; 3]>;

/// A function in one of its precisions.
#[derive(Clone, Copy)]
pub(super) struct Callee {
    pub(super) function: &'static MathFunction,
    pub(super) format: FloatKind,
    pub(super) precision: usize,
}

impl Callee {
    /// On failure, says why there is no useful guard.
    pub(super) fn guard(
        self,
        ctx: &Context,
        caller: &Function,
        call: &Inst,
        run: Run,
    ) -> Result<Guard, &'static str> {
        if self.function.is_pow() {
            return self.pow_guard(ctx, caller, call.args()[0], run);
        }
        Ok(self
            .function
            .conditions
            .iter()
            .map(|&(predicate, bounds)| self.compare(0, predicate, bounds, run))
            .collect())
    }

    fn pow_guard(
        self,
        ctx: &Context,
        caller: &Function,
        base: Value,
        run: Run,
    ) -> Result<Guard, &'static str> {
        let mut guard = Guard::new();
        let (least, greatest) = match base {
            Value::Const(base) if self.is_small_base(&ctx[base].kind) => table::POW_CONSTANT_BASE,
            Value::Const(_) => return Err("the constant base is not from 1 to 255"),
            Value::Inst(base)
                if matches!(caller[base].op, Op::Cast(CastOp::UiToFp | CastOp::SiToFp)) =>
            {
                guard.push(self.compare(
                    0,
                    if run.planted(&faults::POW_BASE) { Olt } else { Ole },
                    [0.0; 3],
                    run,
                ));
                let width = ctx.int_width(caller.type_of(ctx, caller[base].operands[0]));
                width
                    .and_then(table::pow_integer_base)
                    .ok_or("the base is not converted from 8, 16 or 32 bits")?
            }
            _ => return Err("the base is neither a constant nor a converted integer"),
        };
        guard.push(self.compare(1, Ogt, greatest, run));
        guard.extend(
            (!run.planted(&faults::POW_UNDERFLOW)).then(|| self.compare(1, Olt, least, run)),
        );
        Ok(guard)
    }

    fn is_small_base(self, base: &Constant) -> bool {
        let Constant::Float(bits) = *base else { return false };
        // Positive floats are ordered as their bits are, but x86_fp80 has invalid encodings in between.
        let valid = self.format != FloatKind::X86Fp80 || bits & 1 << 63 != 0;
        valid && (self.encode(1.0)..=self.encode(255.0)).contains(&bits)
    }

    fn compare(
        self,
        argument: usize,
        predicate: FloatPredicate,
        bounds: Bounds,
        run: Run,
    ) -> Comparison {
        let bound = bounds[self.precision.max(run.planted(&faults::DOUBLE_BOUNDS).into())];
        let bound = if run.planted(&faults::EXP10F_GAP) && bound == -44.0 { -45.0 } else { bound };
        let ulps = u128::from(run.planted(&faults::ONE_ULP) && (predicate, bound) == (Ogt, 1.0));
        let predicate = match predicate {
            Ole if run.planted(&faults::POLE) => Olt,
            Oge if run.planted(&faults::POLE) => Ogt,
            other => other,
        };
        Comparison { argument, predicate, bound: self.encode(bound) + ulps }
    }

    fn encode(self, value: f32) -> u128 {
        let single = Single::from_bits(value.to_bits().into());
        match self.format {
            FloatKind::Double => {
                FloatConvert::<Double>::convert(single, &mut false).value.to_bits()
            }
            FloatKind::X86Fp80 => {
                FloatConvert::<X87DoubleExtended>::convert(single, &mut false).value.to_bits()
            }
            _ => single.to_bits(),
        }
    }
}
