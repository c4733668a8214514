//! Constants.

use num_bigint::BigUint;

use super::locals::{Locals, Slot};
use super::{Printer, braces};
use crate::float::widen_float;
use crate::{
    BlockId, ConstData, ConstExpr, ConstId, Constant, FloatKind, FuncId, GlobalId, Op, Type, TypeId,
};

/// Decimal digits take quadratic time to work out.
const MAX_DECIMAL_BITS: u64 = 1 << 14;

impl Printer<'_> {
    pub(super) fn global_name(&mut self, global: GlobalId) {
        self.put("@");
        if !self.module.contains(global) {
            self.put("<badref>");
        } else if let Some(name) = self.module.symbol(global).name {
            self.out.name(&self.ctx[name]);
        } else {
            let module = self.module;
            let unnamed = || {
                module
                    .globals()
                    .filter(|&global| module.symbol(global).name.is_none())
                    .zip(0..)
                    .collect()
            };
            self.out.number(self.global_numbers.get_or_insert_with(unnamed)[&global]);
        }
    }

    pub(super) fn typed_constant(&mut self, constant: ConstId) {
        self.ty(self.ctx[constant].ty).put(" ").constant(constant);
    }

    pub(super) fn constant(&mut self, constant: ConstId) {
        let ctx = self.ctx;
        let ConstData { ty, kind } = &ctx[constant];
        match kind {
            Constant::Int(value) if *ty == TypeId::I1 => {
                _ = self.put(if *value == 0 { "false" } else { "true" })
            }
            Constant::Int(_) => {
                let value = ctx.as_signed(constant).unwrap_or_default();
                self.put(if value < 0 { "-" } else { "" });
                match u64::try_from(value.unsigned_abs()) {
                    Ok(small) => self.out.number(small),
                    Err(_) => self.out.display(value.unsigned_abs()),
                };
            }
            Constant::WideInt(value) => self.wide_integer(value, ctx.int_width(*ty).unwrap_or(1)),
            Constant::Float(bits) => {
                self.float(*bits, ctx.float_kind(*ty).unwrap_or(FloatKind::Double))
            }
            Constant::Zero => {
                self.put(match ctx[*ty] {
                    Type::Ptr(_) => "null",
                    Type::Other(text) if ctx[text].ends_with(b"*") => "null",
                    Type::Token => "none",
                    _ => "zeroinitializer",
                });
            }
            Constant::Poison if self.dialect.release() >= 12 => _ = self.put("poison"),
            Constant::Undef | Constant::Poison => _ = self.put("undef"),
            Constant::Aggregate(elements) => self.aggregate(*ty, elements),
            Constant::Bytes(bytes) => _ = self.out.put("c").string(bytes),
            Constant::Splat(lane) => self.splat(*ty, *lane),
            Constant::Global(global) => self.global_name(*global),
            Constant::BlockAddress(function, block) => self.block_address(*ty, *function, *block),
            Constant::Expr(expr) => self.expression(*ty, expr),
            Constant::Wrapped { keyword, operands } => match **operands {
                [global] if ctx[*keyword] != "ptrauth" => {
                    self.verbatim(*keyword).put(" ").constant(global)
                }
                _ => _ = self.verbatim(*keyword).put(" (").typed_constants(operands).put(")"),
            },
            Constant::Asm(asm) => {
                self.put("asm ");
                asm.keywords.iter().for_each(|&keyword| _ = self.verbatim(keyword).put(" "));
                self.string(asm.text).put(", ").string(asm.constraints);
            }
            Constant::Metadata(operand) => self.metadata(*operand),
        }
    }

    fn typed_constants(&mut self, constants: &[ConstId]) -> &mut Self {
        self.list(constants.iter().copied(), Self::typed_constant)
    }

    fn wide_integer(&mut self, value: &BigUint, width: u32) {
        let negated =
            value.bit(u64::from(width) - 1).then(|| (BigUint::from(1u8) << width) - value);
        match negated {
            Some(magnitude) if magnitude.bits() <= MAX_DECIMAL_BITS => {
                self.out.put("-").display(magnitude)
            }
            _ if value.bits() <= MAX_DECIMAL_BITS => self.out.display(value),
            _ => self.out.display(format_args!("u0x{value:X}")),
        };
    }

    fn float(&mut self, bits: u128, kind: FloatKind) {
        let (low, high) = (bits as u64, (bits >> 64) as u64);
        match kind {
            FloatKind::Half => self.out.display(format_args!("0xH{low:04X}")),
            FloatKind::BFloat => self.out.display(format_args!("0xR{low:04X}")),
            FloatKind::X86Fp80 => self.out.display(format_args!("0xK{bits:020X}")),
            FloatKind::Fp128 => self.out.display(format_args!("0xL{low:016X}{high:016X}")),
            FloatKind::PpcFp128 => self.out.display(format_args!("0xM{low:016X}{high:016X}")),
            FloatKind::Float | FloatKind::Double => {
                let double = if kind == FloatKind::Float { widen_float(bits as u32) } else { low };
                match short_decimal(f64::from_bits(double)) {
                    Some(text) => self.out.put(text),
                    None => self.out.display(format_args!("0x{double:016X}")),
                }
            }
        };
    }

    fn aggregate(&mut self, ty: TypeId, elements: &[ConstId]) {
        let (open, close) = match self.ctx[ty] {
            Type::Array { .. } => ("[", "]"),
            Type::Vector { .. } => match *elements {
                [lane, ..]
                    if self.dialect.release() >= 19
                        && matches!(
                            self.ctx[lane].kind,
                            Constant::Int(_) | Constant::WideInt(_) | Constant::Float(_)
                        )
                        && elements.iter().all(|&element| element == lane) =>
                {
                    return self.splat(ty, lane);
                }
                _ => ("<", ">"),
            },
            _ => braces(
                self.ctx.struct_body(ty).is_some_and(|body| body.packed),
                elements.is_empty(),
            ),
        };
        self.put(open).typed_constants(elements).put(close);
    }

    fn splat(&mut self, ty: TypeId, lane: ConstId) {
        match self.ctx[ty] {
            // The idiom that `splat` stands for.
            Type::Vector { len, scalable, .. } if self.dialect.release() < 18 => {
                self.put("shufflevector (")
                    .ty(ty)
                    .put(" insertelement (")
                    .ty(ty)
                    .put(" undef, ")
                    .typed_constant(lane);
                self.put(", i32 0), ").ty(ty).put(if scalable {
                    " undef, <vscale x "
                } else {
                    " undef, <"
                });
                self.out.number(len).put(" x i32> zeroinitializer)");
            }
            _ => _ = self.put("splat (").typed_constants(&[lane]).put(")"),
        }
    }

    fn block_address(&mut self, ty: TypeId, function: FuncId, block: BlockId) {
        let slot = self.module.functions.get(function).map_or(Slot::Absent, |body| {
            let locals = self.foreign_locals.entry(function).or_insert_with(|| {
                let mut locals = Locals::default();
                locals.enter(self.ctx, body);
                locals.shrink()
            });
            locals.block(block)
        });
        if slot == Slot::Absent {
            // What LLVM leaves when it deletes a block whose address is taken.
            self.put("inttoptr (i32 1 to ").ty(ty).put(")");
        } else {
            self.put("blockaddress(").global_name(function.into());
            self.out.put(", %").slot(self.ctx, slot).put(")");
        }
    }

    fn expression(&mut self, ty: TypeId, ConstExpr { op, flags, operands }: &ConstExpr) {
        self.opcode(op, *flags);
        if let Op::Gep { inrange: Some(range), .. } = op {
            self.out.display(format_args!(" inrange({}, {})", range.0, range.1));
        }
        self.put(" (");
        if let Op::Gep { source, .. } = op {
            self.ty(*source).put(", ");
        }
        self.typed_constants(operands);
        match op {
            Op::Cast(_) => _ = self.put(" to ").ty(ty),
            Op::ExtractValue(path) | Op::InsertValue(path) => self.index_path(path),
            _ => {}
        }
        self.put(")");
    }
}

/// `1.500000e+00`, if that is exactly the value.
fn short_decimal(value: f64) -> Option<String> {
    let text = format!("{value:.6e}");
    let (mantissa, exponent) = text.split_once('e').filter(|_| text.parse() == Ok(value))?;
    Some(format!("{mantissa}e{:+03}", exponent.parse::<i32>().ok()?))
}
