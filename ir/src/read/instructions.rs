//! Instructions, other than calls.

use super::lexer::{Kind, Token};
use super::parser::{Parser, Result};
use crate::spellings::{FLAGS, lookup};
use crate::{
    Access, Atomic, BinaryOp, CastOp, Clause, Context, DataLayout, Flags, FloatPredicate, Inst,
    IntPredicate, Op, Ordering, RmwOp, Tail, Type, TypeId, Value,
};

impl Parser<'_> {
    /// An instruction from its opcode on, or `None` if it was a debug record in its old spelling.
    pub(super) fn instruction(&mut self) -> Result<Option<Inst>> {
        let (word, first) = (self.word, self.token);
        if first.kind != Kind::Word {
            return Err(self.expected("an instruction"));
        }
        self.advance();
        let mut inst = Inst::new(Op::Unreachable, TypeId::VOID, []);
        match word {
            "call" => return self.call(None),
            "tail" | "musttail" | "notail" => {
                self.expect_word("call")?;
                return self.call(Tail::from_keyword(word));
            }
            "invoke" => return self.invoke().map(Some),
            "callbr" => return self.callbr().map(Some),
            "load" => self.load(&mut inst)?,
            "store" => self.store(&mut inst)?,
            "alloca" => self.alloca(&mut inst)?,
            "getelementptr" => self.gep(&mut inst)?,
            "fence" => inst.op = Op::Fence(self.atomic()?),
            "cmpxchg" => self.cmpxchg(&mut inst)?,
            "atomicrmw" => self.atomicrmw(&mut inst)?,
            "phi" => self.phi(&mut inst)?,
            "icmp" | "fcmp" => self.comparison(&mut inst, word == "fcmp")?,
            "ret" | "br" | "switch" | "indirectbr" | "unreachable" => {
                self.terminator(&mut inst, word)?
            }
            "select" | "fneg" | "freeze" | "va_arg" | "extractelement" | "insertelement"
            | "shufflevector" | "extractvalue" | "insertvalue" => {
                self.value_operation(&mut inst, word, first)?
            }
            "resume" | "landingpad" | "catchswitch" | "catchpad" | "cleanuppad" | "catchret"
            | "cleanupret" => {
                self.exception_handling(&mut inst, word)?;
            }
            _ => match (BinaryOp::from_keyword(word), CastOp::from_keyword(word)) {
                (Some(op), _) => {
                    inst.op = Op::Binary(op);
                    inst.flags = self.flags(inst.op.allowed_flags());
                    inst.ty = self.operand_pair(&mut inst)?;
                }
                (_, Some(op)) => {
                    inst.op = Op::Cast(op);
                    inst.flags = self.flags(inst.op.allowed_flags());
                    self.operand(&mut inst)?;
                    self.expect_word("to")?;
                    inst.ty = self.ty()?;
                }
                _ => {
                    return Err(self.error(
                        first,
                        format!("expected an instruction, found {}", self.quote(first)),
                    ));
                }
            },
        }
        Ok(Some(inst))
    }

    pub(super) fn flags(&mut self, allowed: Flags) -> Flags {
        let mut flags = Flags::empty();
        while let Some(flag) =
            self.eat_keyword(|word| lookup(FLAGS, word).filter(|&flag| allowed.contains(flag)))
        {
            flags |= flag;
        }
        flags
    }

    /// Adds an operand that is written with its type, and gives that type.
    fn operand(&mut self, inst: &mut Inst) -> Result<TypeId> {
        let (ty, value) = self.typed_value()?;
        inst.operands.push(value);
        Ok(ty)
    }

    fn next_operand(&mut self, inst: &mut Inst) -> Result<TypeId> {
        self.expect(b',')?;
        self.operand(inst)
    }

    /// `type left, right`
    fn operand_pair(&mut self, inst: &mut Inst) -> Result<TypeId> {
        let ty = self.operand(inst)?;
        self.expect(b',')?;
        inst.operands.push(self.value(ty)?);
        Ok(ty)
    }

    fn comparison(&mut self, inst: &mut Inst, is_float: bool) -> Result<()> {
        inst.flags = self.flags(if is_float { Flags::FAST } else { Flags::SAMESIGN });
        inst.op = if is_float {
            Op::FCmp(self.keyword(FloatPredicate::from_keyword, "a predicate, such as `oeq`")?)
        } else {
            Op::ICmp(self.keyword(IntPredicate::from_keyword, "a predicate, such as `eq`")?)
        };
        let compared = self.operand_pair(inst)?;
        inst.ty = self.module.ctx.shaped_like(compared, TypeId::I1);
        Ok(())
    }

    fn phi(&mut self, inst: &mut Inst) -> Result<()> {
        (inst.op, inst.flags) = (Op::Phi, self.flags(Flags::FAST));
        inst.ty = self.ty()?;
        let mut more = self.at(b'[');
        while more {
            self.expect(b'[')?;
            inst.operands.push(self.value(inst.ty)?);
            self.expect(b',')?;
            inst.blocks.push(self.block_name()?);
            self.expect(b']')?;
            more = self.eat_operand_comma();
        }
        Ok(())
    }

    /// Where the operands allow no result, any type will do: the verifier says what is wrong.
    fn value_operation(&mut self, inst: &mut Inst, word: &str, first: Token<'_>) -> Result<()> {
        if matches!(word, "select" | "fneg") {
            inst.flags = self.flags(Flags::FAST);
        }
        let ty = self.operand(inst)?;
        (inst.op, inst.ty) = match word {
            "fneg" => (Op::FNeg, ty),
            "freeze" => (Op::Freeze, ty),
            "select" => {
                self.next_operand(inst)?;
                (Op::Select, self.next_operand(inst)?)
            }
            "va_arg" => {
                self.expect(b',')?;
                (Op::VaArg, self.ty()?)
            }
            "extractelement" => {
                self.next_operand(inst)?;
                (Op::ExtractElement, self.module.ctx.scalar_type(ty))
            }
            "insertelement" => {
                self.next_operand(inst)?;
                self.next_operand(inst)?;
                (Op::InsertElement, ty)
            }
            "shufflevector" => {
                self.next_operand(inst)?;
                let mask = self.next_operand(inst)?;
                let lane = self.module.ctx.scalar_type(ty);
                (Op::ShuffleVector, self.module.ctx.shaped_like(mask, lane))
            }
            "insertvalue" => {
                self.next_operand(inst)?;
                (Op::InsertValue(self.index_path()?), ty)
            }
            _ => {
                let path = self.index_path()?;
                let member = self.module.ctx.member_at(ty, &path);
                let member = member.ok_or_else(|| {
                    self.error_since(first, format!("{} has no such member", self.show(ty)))
                })?;
                (Op::ExtractValue(path), member)
            }
        };
        Ok(())
    }

    /// `, 1, 0`
    pub(super) fn index_path(&mut self) -> Result<Box<[u32]>> {
        self.expect(b',')?;
        let mut path = vec![self.unsigned()?];
        while self.eat_operand_comma() {
            path.push(self.unsigned()?);
        }
        Ok(path.into())
    }

    fn terminator(&mut self, inst: &mut Inst, word: &str) -> Result<()> {
        match word {
            "ret" => {
                inst.op = Op::Ret;
                let ty = self.type_or_void()?;
                if ty != TypeId::VOID {
                    inst.operands.push(self.value(ty)?);
                }
            }
            "br" => {
                inst.op = Op::Br;
                if self.word != "label" {
                    self.operand(inst)?;
                    self.expect(b',')?;
                    inst.blocks.push(self.label()?);
                    self.expect(b',')?;
                }
                inst.blocks.push(self.label()?);
            }
            "switch" => {
                inst.op = Op::Switch;
                self.operand(inst)?;
                self.expect(b',')?;
                inst.blocks.push(self.label()?);
                self.expect(b'[')?;
                while !self.eat(b']') {
                    inst.operands.push(self.typed_constant()?.into());
                    self.expect(b',')?;
                    inst.blocks.push(self.label()?);
                }
            }
            "indirectbr" => {
                inst.op = Op::IndirectBr;
                self.operand(inst)?;
                self.expect(b',')?;
                self.label_list(inst)?;
            }
            _ => inst.op = Op::Unreachable,
        }
        Ok(())
    }

    /// `[label %a, label %b]`
    pub(super) fn label_list(&mut self, inst: &mut Inst) -> Result<()> {
        self.expect(b'[')?;
        self.list(b']', |parser| parser.label().map(|block| inst.blocks.push(block)))
    }

    fn exception_handling(&mut self, inst: &mut Inst, word: &str) -> Result<()> {
        match word {
            "resume" => {
                inst.op = Op::Resume;
                self.operand(inst)?;
            }
            "landingpad" => {
                inst.ty = self.ty()?;
                inst.flags.set(Flags::CLEANUP, self.eat_word("cleanup"));
                let mut clauses = Vec::new();
                while let Some(clause) = self.eat_keyword(Clause::from_keyword) {
                    clauses.push(clause);
                    inst.operands.push(self.typed_constant()?.into());
                }
                inst.op = Op::LandingPad(clauses.into());
            }
            "catchswitch" => {
                self.pad(inst, "within")?;
                self.label_list(inst)?;
                (inst.op, inst.ty) = (
                    Op::CatchSwitch { unwinds_to_caller: self.unwind_destination(inst)? },
                    TypeId::TOKEN,
                );
            }
            "catchpad" | "cleanuppad" => {
                (inst.op, inst.ty) =
                    (if word == "catchpad" { Op::CatchPad } else { Op::CleanupPad }, TypeId::TOKEN);
                self.pad(inst, "within")?;
                self.expect(b'[')?;
                self.list(b']', |parser| parser.operand(inst).map(drop))?;
            }
            "catchret" => {
                inst.op = Op::CatchRet;
                self.pad(inst, "from")?;
                self.expect_word("to")?;
                inst.blocks.push(self.label()?);
            }
            _ => {
                inst.op = Op::CleanupRet;
                self.pad(inst, "from")?;
                self.unwind_destination(inst)?;
            }
        }
        Ok(())
    }

    fn pad(&mut self, inst: &mut Inst, preposition: &str) -> Result<()> {
        self.expect_word(preposition)?;
        inst.operands.push(self.value(TypeId::TOKEN)?);
        Ok(())
    }

    /// Says whether it is the caller.
    fn unwind_destination(&mut self, inst: &mut Inst) -> Result<bool> {
        self.expect_word("unwind")?;
        if self.eat_word("to") {
            return self.expect_word("caller").map(|()| true);
        }
        inst.blocks.push(self.label()?);
        Ok(false)
    }

    fn gep(&mut self, inst: &mut Inst) -> Result<()> {
        inst.flags = self.flags(Flags::INBOUNDS | Flags::NUSW | Flags::NUW);
        inst.op = Op::Gep { source: self.ty()?, inrange: None };
        inst.ty = self.next_operand(inst)?;
        while self.eat_operand_comma() {
            let index = self.operand(inst)?;
            if self.module.ctx.is_pointer(inst.ty) {
                inst.ty = self.module.ctx.shaped_like(index, inst.ty);
            }
        }
        Ok(())
    }

    fn alloca(&mut self, inst: &mut Inst) -> Result<()> {
        inst.flags = self.flags(Flags::INALLOCA | Flags::SWIFTERROR);
        let ty = self.ty()?;
        let (mut align, mut space) = (None, 0);
        while self.eat_operand_comma() {
            if self.eat_word("align") {
                align = Some(self.alignment()?);
            } else if self.word == "addrspace" {
                space = self.address_space(0)?;
            } else if inst.operands.is_empty() {
                self.operand(inst)?;
            } else {
                return Err(self.expected("`align` or `addrspace`"));
            }
        }
        if inst.operands.is_empty() {
            inst.operands.push(Value::Const(self.module.ctx.int(TypeId::I32, 1)));
        }
        let align =
            align.unwrap_or_else(|| self.default_alignment(ty, DataLayout::preferred_align));
        (inst.op, inst.ty) = (Op::Alloca { ty, align }, self.module.ctx.ptr_type(space));
        Ok(())
    }

    fn default_alignment(&mut self, ty: TypeId, query: AlignmentQuery) -> u64 {
        let ctx = &mut self.module.ctx;
        let fixed = match ctx[ty] {
            Type::Vector { len, element, scalable: true } => ctx.vector_type(len, element),
            _ => ty,
        };
        query(&self.module.layout, ctx, fixed)
            .map_or(1, |align| align.min(1 << 32).next_power_of_two())
    }

    /// The ordering, if the access is atomic, and then the alignment.
    fn access(&mut self, ty: TypeId, is_atomic: bool) -> Result<Access> {
        let atomic = is_atomic.then(|| self.atomic()).transpose()?;
        Ok(Access { atomic, align: self.trailing_alignment(ty, DataLayout::abi_align)? })
    }

    fn trailing_alignment(&mut self, ty: TypeId, default: AlignmentQuery) -> Result<u64> {
        if !self.eat_operand_comma() {
            return Ok(self.default_alignment(ty, default));
        }
        self.expect_word("align")?;
        self.alignment()
    }

    fn atomic(&mut self) -> Result<Atomic> {
        let scope =
            self.eat_word("syncscope").then(|| self.parenthesized(Self::string)).transpose()?;
        Ok(Atomic { scope, ordering: self.ordering()? })
    }

    fn ordering(&mut self) -> Result<Ordering> {
        self.keyword(Ordering::from_keyword, "an ordering, such as `seq_cst`")
    }

    fn load(&mut self, inst: &mut Inst) -> Result<()> {
        let is_atomic = self.eat_word("atomic");
        inst.flags.set(Flags::VOLATILE, self.eat_word("volatile"));
        inst.ty = self.ty()?;
        self.next_operand(inst)?;
        inst.op = Op::Load(self.access(inst.ty, is_atomic)?);
        Ok(())
    }

    fn store(&mut self, inst: &mut Inst) -> Result<()> {
        let is_atomic = self.eat_word("atomic");
        inst.flags.set(Flags::VOLATILE, self.eat_word("volatile"));
        let ty = self.operand(inst)?;
        self.next_operand(inst)?;
        inst.op = Op::Store(self.access(ty, is_atomic)?);
        Ok(())
    }

    fn cmpxchg(&mut self, inst: &mut Inst) -> Result<()> {
        inst.flags = self.flags(Flags::WEAK | Flags::VOLATILE);
        self.operand(inst)?;
        let ty = self.next_operand(inst)?;
        self.next_operand(inst)?;
        let (atomic, failure) = (Some(self.atomic()?), self.ordering()?);
        let access = Access { atomic, align: self.trailing_alignment(ty, DataLayout::store_size)? };
        (inst.op, inst.ty) = (
            Op::CmpXchg { access, failure },
            self.module.ctx.struct_type(&[ty, TypeId::I1], false),
        );
        Ok(())
    }

    fn atomicrmw(&mut self, inst: &mut Inst) -> Result<()> {
        inst.flags = self.flags(Flags::VOLATILE);
        let op = self.keyword(RmwOp::from_keyword, "an operation, such as `add`")?;
        self.operand(inst)?;
        inst.ty = self.next_operand(inst)?;
        let atomic = Some(self.atomic()?);
        inst.op = Op::AtomicRmw(
            op,
            Access { atomic, align: self.trailing_alignment(inst.ty, DataLayout::store_size)? },
        );
        Ok(())
    }
}

type AlignmentQuery = fn(&DataLayout, &Context, TypeId) -> Option<u64>;
