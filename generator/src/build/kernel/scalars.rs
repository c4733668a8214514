//! The operations that work on scalars, or on each lane of a vector alike.

use ir::{BinaryOp, CastOp, Context, FloatPredicate, Inst, IntPredicate, Op, TypeId, Value};

use super::Kernel;
use crate::opcodes::is_division;

/// Operations of which the second undoes the first, or nearly.
const INVERSES: &[(BinaryOp, BinaryOp)] = {
    use BinaryOp::*;
    &[
        (Add, Sub),
        (Xor, Xor),
        (And, Or),
        (Mul, UDiv),
        (Mul, SDiv),
        (Mul, URem),
        (Mul, SRem),
        (Shl, LShr),
        (Shl, AShr),
        (FAdd, FSub),
        (FMul, FDiv),
    ]
};

impl Kernel<'_, '_> {
    pub(super) fn arithmetic(&mut self, name: &str, ty: TypeId, depth: u32) -> Option<Value> {
        let op = BinaryOp::from_keyword(name).filter(|&op| !(self.is_guest && is_division(op)))?;
        let first = self.tree(ty, depth);
        let [left, right] = self.operands(op, first, depth);
        Some(self.binary(op, left, right))
    }

    /// `first` and a partner, in either order.
    fn operands(&mut self, op: BinaryOp, first: Value, depth: u32) -> [Value; 2] {
        let second = self.partner(first, depth);
        let is_constant = second.as_const().is_some();
        if self.chance(if !is_constant {
            40
        } else if op == BinaryOp::Sub {
            50
        } else {
            12
        }) {
            [second, first]
        } else if is_constant {
            // The partner's number is forgotten, or the new one would be related to what is not there.
            self.numbers.pop();
            self.floats.pop();
            [first, self.right_constant(op, self.type_of(first))]
        } else {
            [first, second]
        }
    }

    pub(super) fn negation(&mut self, ty: TypeId, depth: u32) -> Option<Value> {
        let (value, zero) = (self.tree(ty, depth), self.g.module.ctx.zero(ty).into());
        Some(if self.is_float(ty) {
            self.emit(Op::FNeg, ty, [value])
        } else {
            self.binary(BinaryOp::Sub, zero, value)
        })
    }

    pub(super) fn complement(&mut self, ty: TypeId, depth: u32) -> Option<Value> {
        let value = self.tree(ty, depth);
        Some(self.plain(BinaryOp::Xor, value, u64::MAX))
    }

    pub(super) fn comparison(&mut self, of_floats: bool, ty: TypeId, depth: u32) -> Option<Value> {
        // A kernel mostly compares what it computes in.
        let of_floats = if self.is_float(self.style.main) {
            of_floats || self.chance(80)
        } else {
            of_floats && self.chance(25)
        };
        let compared = match () {
            () if of_floats => self.float_like(ty),
            () if ty == TypeId::I1 && !self.is_guest && self.chance(3) => TypeId::PTR,
            () => self.int_like(ty),
        };
        let first = self.tree(compared, depth);
        let [left, right] = self.operands(BinaryOp::Add, first, depth);
        Some(self.compare(left, right))
    }

    /// A comparison with any predicate.
    pub(super) fn compare(&mut self, left: Value, right: Value) -> Value {
        let ty = self.type_of(left);
        let op = if self.is_float(ty) {
            Op::FCmp(self.pick(&FloatPredicate::ALL[1..15]))
        } else {
            let equality = ty == TypeId::PTR || self.chance(20);
            Op::ICmp(self.pick(&IntPredicate::ALL[..if equality { 2 } else { 10 }]))
        };
        let result = self.shaped(ty, TypeId::I1);
        self.emit(op, result, [left, right])
    }

    /// `and` or `or` as a `select`, which keeps the second operand's poison out.
    pub(super) fn logical(&mut self, ty: TypeId, depth: u32) -> Option<Value> {
        let first = self.tree(ty, depth);
        let (second, outcome) = (self.partner(first, depth), self.chance(50));
        let fixed = self.int(ty, outcome.into());
        Some(if outcome == self.chance(90) {
            self.select(first, fixed, second)
        } else {
            self.select(first, second, fixed)
        })
    }

    pub(super) fn selection(&mut self, ty: TypeId, depth: u32) -> Option<Value> {
        let shape = if self.chance(75) { self.shaped(ty, TypeId::I1) } else { TypeId::I1 };
        let condition = self.shrub(shape, depth + 1);
        let first = if self.chance(25) { self.constant(ty) } else { self.shrub(ty, depth) };
        let second = self.partner(first, depth);
        Some(if self.chance(50) {
            self.select(condition, first, second)
        } else {
            self.select(condition, second, first)
        })
    }

    /// A `select` whose arms have to do with what its condition compares.
    pub(super) fn selection_of_compared(&mut self, ty: TypeId, depth: u32) -> Option<Value> {
        (self.width(ty) > 1).then_some(())?;
        let left = self.shrub(ty, depth);
        let right = if !self.is_guest && self.chance(30) {
            self.new_input(ty)
        } else {
            self.partner(left, 0)
        };
        // A minimum or a maximum has both as they are.
        let (condition, kinds) = (self.compare(left, right), self.pick(&[1, 10, 10]));
        let [first, second] = [left, right].map(|compared| match self.g.rng.below(kinds) {
            0..=4 => compared,
            5 => left,
            6 => self.constant(ty),
            _ => {
                self.owe(left);
                let value = self.tree(ty, 1);
                self.values
                    .iter_mut()
                    .filter(|known| known.value == left)
                    .for_each(|known| known.pending = false);
                value
            }
        });
        Some(if self.chance(50) {
            self.select(condition, first, second)
        } else {
            self.select(condition, second, first)
        })
    }

    pub(super) fn freeze(&mut self, ty: TypeId, depth: u32) -> Option<Value> {
        let value = self.tree(ty, depth);
        Some(self.emit(Op::Freeze, ty, [value]))
    }

    /// A field of a pair that has just been filled.
    pub(super) fn field(&mut self, ty: TypeId, depth: u32) -> Option<Value> {
        let pair = self.g.module.ctx.struct_type(&[ty, ty], false);
        let mut value = self.g.module.ctx.zero(pair).into();
        for _ in 0..2 {
            let (field, index) = (self.shrub(ty, depth), self.pick(&[0, 1]));
            value = self.g.builder().insert_value(value, field, index);
        }
        let index = self.pick(&[0, 1]);
        Some(self.emit(Op::ExtractValue([index].into()), ty, [value]))
    }

    /// A narrower or wider integer type, if possible one that the kernel favours.
    fn resized_type(&mut self, ty: TypeId, wider: bool) -> TypeId {
        let (width, favoured) =
            (self.width(ty), [self.style.main, self.style.other].map(|ty| self.width(ty)));
        let own = favoured.into_iter().find(|&other| other != width && (other > width) == wider);
        let other = match own {
            _ if !wider && self.chance(20) => 1,
            Some(other) => other,
            None if wider => width.max(4) * 2,
            None => width / 2,
        };
        let scalar = self.g.module.ctx.int_type(other);
        self.shaped(ty, scalar)
    }

    pub(super) fn cast(&mut self, name: &str, ty: TypeId, depth: u32) -> Option<Value> {
        use CastOp::*;
        let op = CastOp::from_keyword(name)?;
        let from = match op {
            Trunc if self.width(ty) > 64 => return None,
            Trunc | ZExt | SExt => self.resized_type(ty, op == Trunc),
            FpToSi | FpToUi => self.float_like(ty),
            FpExt | FpTrunc => {
                let formats = [TypeId::FLOAT, TypeId::DOUBLE, TypeId::HALF]
                    .into_iter()
                    .filter(|&from| from != self.scalar(ty));
                let from = formats
                    .into_iter()
                    .find(|&from| (self.width(from) < self.width(ty)) == (op == FpExt))?;
                self.shaped(ty, from)
            }
            PtrToInt => (self.lanes(ty).is_none() && !self.is_guest).then_some(TypeId::PTR)?,
            _ => self.int_like(ty),
        };
        let value = self.tree(from, depth);
        Some(self.emit(Op::Cast(op), ty, [value]))
    }

    /// From a type of the same size, with other lanes or between integer and float.
    pub(super) fn bitcast(&mut self, ty: TypeId, depth: u32) -> Option<Value> {
        let (width, (len, scalable)) = (self.width(ty), self.lanes(ty).unwrap_or((1, false)));
        let lanes = self.pick(&[len, len, len * 2, len / 2, 1]);
        let bits = (width * len)
            .checked_div(lanes)
            .filter(|bits| bits * lanes == width * len && *bits <= 128)?;
        let float = [TypeId::HALF, TypeId::FLOAT, TypeId::DOUBLE]
            .into_iter()
            .find(|&float| self.width(float) == bits);
        let element = float.filter(|_| !self.is_float(ty) && (lanes == len || self.chance(20)));
        let element = element.unwrap_or_else(|| self.g.module.ctx.int_type(bits));
        let vector = ir::Type::Vector { len: lanes, element, scalable };
        let from =
            if lanes == 1 && !scalable { element } else { self.g.module.ctx.intern_type(vector) };
        (from != ty && ty != TypeId::PTR && lanes <= 16).then_some(())?;
        let value = self.tree(from, depth);
        Some(self.emit(Op::Cast(CastOp::BitCast), ty, [value]))
    }

    pub(super) fn displacement(&mut self, ty: TypeId, depth: u32) -> Option<Value> {
        let (base, index_type) = (self.tree(ty, depth), self.int_like(ty));
        let index =
            if self.chance(50) { self.constant(index_type) } else { self.shrub(index_type, depth) };
        let source = self.pick(&[TypeId::I8, TypeId::I8, TypeId::I32, TypeId::I64]);
        Some(self.emit(Op::Gep { source, inrange: None }, ty, [base, index]))
    }

    /// Two operations that undo each other, mostly with the same operand.
    pub(super) fn inverse(&mut self, ty: TypeId, depth: u32) -> Option<Value> {
        let (one, other) = self.pick(INVERSES);
        (one.is_float() == self.is_float(ty) && !(self.is_guest && is_division(other)))
            .then_some(())?;
        let value = self.shrub(ty, depth);
        let operand = if self.chance(65) { self.right_constant(other, ty) } else { self.leaf(ty) };
        let again = if self.chance(70) { operand } else { self.right_constant(other, ty) };
        let (one, other) = if self.chance(50) { (one, other) } else { (other, one) };
        let there = self.binary(one, value, operand);
        Some(self.binary(other, there, again))
    }

    /// One value that goes through two operations, whose results are combined. Their other operands
    /// are often the same, or complement each other.
    pub(super) fn fork(&mut self, ty: TypeId, depth: u32) -> Option<Value> {
        use BinaryOp::*;
        let own = self.pick(&[Add, Sub, Mul, And, Or, Xor, Shl, Shl, LShr, AShr]);
        let pair = self.pick(INVERSES);
        let (one, other) = if self.chance(60) { pair } else { (own, own) };
        (!(one.is_float() || self.is_guest && is_division(other))).then_some(())?;
        let (value, width) = (self.shrub(ty, depth), u64::from(self.width(ty)));
        let operand = if self.chance(60) { self.right_constant(other, ty) } else { self.leaf(ty) };
        let whole = match one {
            Shl | LShr | AShr => width,
            And | Or | Xor => u64::MAX,
            _ => 0,
        };
        let number = operand.as_const().and_then(|id| self.g.module.ctx.as_u64(id));
        let second = match (self.g.rng.below(10), number) {
            (0..=3, Some(number)) => self.int(ty, whole.wrapping_sub(number)),
            (0..=3, None) => {
                let whole = self.int(ty, whole);
                self.binary(if matches!(one, And | Or | Xor) { Xor } else { Sub }, whole, operand)
            }
            (4..=5, _) if one != other => operand,
            (4..=7, _) => self.right_constant(other, ty),
            _ => self.leaf(ty),
        };
        let base = if self.chance(80) { value } else { self.leaf(ty) };
        let (left, right) = (self.binary(one, value, operand), self.binary(other, base, second));
        let op = self.pick(&[Add, Sub, And, Or, Or, Xor]);
        Some(if self.chance(50) {
            self.binary(op, left, right)
        } else {
            self.binary(op, right, left)
        })
    }

    /// Two tests of one value, of which either may first change it a little, joined into one.
    pub(super) fn compared_twice(&mut self, ty: TypeId, depth: u32) -> Option<Value> {
        use BinaryOp::*;
        let is_float = self.is_float(self.style.main);
        let compared = if is_float { self.float_like(ty) } else { self.int_like(ty) };
        let value = self.shrub(compared, depth);
        let [first, second] = [(); 2].map(|()| {
            let (op, changes) = (self.pick(&[Add, And, And, Or, Xor]), self.chance(35));
            let left = if changes && !is_float {
                let operand = self.partner(value, 0);
                self.binary(op, value, operand)
            } else {
                value
            };
            let right = self.partner(value, 0);
            self.compare(left, right)
        });
        let op = self.pick(&[And, And, Or, Or, Xor]);
        let fixed = self.int(ty, (op == Or).into());
        Some(match op {
            And if self.chance(50) => self.select(first, second, fixed),
            Or if self.chance(50) => self.select(first, fixed, second),
            _ => self.binary(op, first, second),
        })
    }

    /// A value that goes to another width and back, perhaps with some arithmetic in between.
    pub(super) fn resized(&mut self, ty: TypeId, depth: u32) -> Option<Value> {
        let wider = self.width(ty) <= 64 && self.chance(65);
        let between = self.resized_type(ty, wider);
        let value = self.arithmetic_in(between, ty, depth);
        Some(self.convert(value, ty))
    }

    /// Arithmetic on integers that is done in floats.
    pub(super) fn via_float(&mut self, ty: TypeId, depth: u32) -> Option<Value> {
        let (between, source) = (self.float_like(ty), self.int_like(ty));
        let source = if self.chance(60) { self.resized_type(source, false) } else { source };
        let value = self.arithmetic_in(between, source, depth);
        if self.width(ty) > 1 {
            return Some(self.convert(value, ty));
        }
        let other = self.converted(between, source, 0);
        Some(self.compare(value, other))
    }

    /// Up to two operations in the type `ty`, on constants and on values converted from `source`.
    fn arithmetic_in(&mut self, ty: TypeId, source: TypeId, depth: u32) -> Value {
        use BinaryOp::*;
        let first = self.shrub(source, depth);
        let mut value = self.convert(first, ty);
        for _ in 0..self.pick(&[0, 1, 1, 2]) {
            let op = self.pick(if self.is_float(ty) {
                &[FAdd, FSub, FMul]
            } else {
                &[Add, Sub, Mul, And, Or, Xor, Shl, LShr, AShr]
            });
            let right = if self.chance(30) {
                self.right_constant(op, ty)
            } else {
                self.converted(ty, source, 0)
            };
            value = self.binary(op, value, right);
        }
        value
    }

    fn converted(&mut self, ty: TypeId, source: TypeId, depth: u32) -> Value {
        if self.chance(25) {
            return self.constant(ty);
        }
        let value = self.tree(source, depth);
        self.convert(value, ty)
    }

    /// One bit, or the bits below or above it, at a variable place.
    pub(super) fn mask(&mut self, ty: TypeId, depth: u32) -> Option<Value> {
        let (op, number) = self.pick(&[
            (BinaryOp::Shl, 1),
            (BinaryOp::Shl, 1),
            (BinaryOp::Shl, u64::MAX),
            (BinaryOp::LShr, u64::MAX),
        ]);
        let (bits, amount) = (self.int(ty, number), self.shrub(ty, depth));
        let shifted = self.binary(op, bits, amount);
        Some(if number == 1 && self.chance(50) {
            self.plain(BinaryOp::Add, shifted, u64::MAX)
        } else {
            shifted
        })
    }

    /// A quotient combined with the remainder of the same operands, which may be spelled out.
    pub(super) fn quotient_and_remainder(&mut self, ty: TypeId, depth: u32) -> Option<Value> {
        use BinaryOp::*;
        let (divide, remainder) =
            Some(self.pick(&[(UDiv, URem), (SDiv, SRem)])).filter(|_| !self.is_guest)?;
        let left = self.shrub(ty, depth);
        let right = if self.chance(35) { self.right_constant(divide, ty) } else { self.leaf(ty) };
        let quotient = self.binary(divide, left, right);
        let rest = if self.chance(40) {
            self.binary(remainder, left, right)
        } else {
            let product = self.binary(Mul, quotient, right);
            self.binary(Sub, left, product)
        };
        let op = self.combiner(ty);
        Some(if self.chance(50) { rest } else { self.binary(op, quotient, rest) })
    }

    /// An intrinsic whose `N` operands have the type of its result.
    pub(super) fn uniform<const N: usize>(
        &mut self,
        name: &'static str,
        ty: TypeId,
        depth: u32,
    ) -> Option<Value> {
        (name != "bswap" || self.width(ty).is_multiple_of(16)).then_some(())?;
        let first = self.tree(ty, depth);
        let args: [_; N] = std::array::from_fn(|index| match index {
            0 => first,
            1 if N == 3 && self.chance(35) => first,
            _ => self.partner(first, depth),
        });
        Some(self.intrinsic(name.trim_start_matches("llvm."), ty, &args))
    }

    /// An intrinsic with a flag that makes one input poison.
    pub(super) fn flagged(&mut self, name: &'static str, ty: TypeId, depth: u32) -> Option<Value> {
        let args = [self.tree(ty, depth), Context::bool(self.chance(40)).into()];
        Some(self.intrinsic(name, ty, &args))
    }

    pub(super) fn three_way(
        &mut self,
        name: &'static str,
        ty: TypeId,
        depth: u32,
    ) -> Option<Value> {
        let compared = self.int_like(ty);
        let first = self.tree(compared, depth);
        let args = self.operands(BinaryOp::Add, first, depth);
        Some(self.intrinsic(name, ty, &args))
    }

    pub(super) fn fixed_point(
        &mut self,
        name: &'static str,
        ty: TypeId,
        depth: u32,
    ) -> Option<Value> {
        // Overflow is undefined unless it saturates.
        (!self.is_guest).then_some(())?;
        let (first, scale) = (self.tree(ty, depth), self.g.rng.below(self.width(ty).min(4).into()));
        let args = [first, self.partner(first, depth), self.int(TypeId::I32, scale)];
        Some(self.intrinsic(name, ty, &args))
    }

    pub(super) fn with_overflow(
        &mut self,
        name: &'static str,
        ty: TypeId,
        depth: u32,
    ) -> Option<Value> {
        let wants_flag = self.width(ty) == 1;
        let (number, flag) =
            (if wants_flag { self.int_like(ty) } else { ty }, self.shaped(ty, TypeId::I1));
        let (first, pair) =
            (self.tree(number, depth), self.g.module.ctx.struct_type(&[number, flag], false));
        let args = self.operands(BinaryOp::Add, first, depth);
        let pair = self.g.intrinsic(name, pair, &args).into();
        let value = self.push(Inst::new(Op::ExtractValue([wants_flag.into()].into()), ty, [pair]));
        if wants_flag || self.chance(50) {
            return Some(value);
        }
        let (overflows, instead) =
            (self.push(Inst::new(Op::ExtractValue([1].into()), flag, [pair])), self.constant(ty));
        Some(self.select(overflows, instead, value))
    }

    pub(super) fn saturating_cast(
        &mut self,
        name: &'static str,
        ty: TypeId,
        depth: u32,
    ) -> Option<Value> {
        let from = self.float_like(ty);
        let value = self.tree(from, depth);
        Some(self.intrinsic(name, ty, &[value]))
    }

    pub(super) fn class_test(
        &mut self,
        name: &'static str,
        ty: TypeId,
        depth: u32,
    ) -> Option<Value> {
        let (from, classes) = (self.float_like(ty), self.float_classes());
        let args = [self.tree(from, depth), self.int(TypeId::I32, classes)];
        Some(self.intrinsic(name, ty, &args))
    }

    /// An intrinsic of a float and an integer exponent.
    pub(super) fn scaled(&mut self, name: &'static str, ty: TypeId, depth: u32) -> Option<Value> {
        self.lanes(ty).is_none().then_some(())?;
        let value = self.tree(ty, depth);
        let exponent =
            if self.chance(65) { self.constant(TypeId::I32) } else { self.leaf(TypeId::I32) };
        Some(self.intrinsic(name, ty, &[value, exponent]))
    }
}
