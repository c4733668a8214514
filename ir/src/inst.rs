//! Instructions.

use smallvec::SmallVec;
use thin_vec::ThinVec;

use crate::{Attachments, AttrList, BlockId, DebugRecord, Name, Pos, TypeId, Value};

/// Every value that an instruction uses is in `operands`, and every block that it names in
/// `blocks`, so that rewriting needs no knowledge of the operation. [`Op`] gives their order.
#[derive(Debug, PartialEq, Eq)]
pub struct Inst {
    pub op: Op,
    /// The type of the result; `void` if there is none.
    pub ty: TypeId,
    pub flags: Flags,
    pub operands: SmallVec<[Value; 3]>,
    /// A terminator's successors, with repeats, or a phi's predecessors.
    pub blocks: SmallVec<[BlockId; 4]>,
    /// Need not be unique: the printer makes it so. Without one, the result gets a number.
    pub name: Option<Name>,
    pub metadata: Attachments,
    /// The debug records that stand before the instruction.
    pub debug: ThinVec<DebugRecord>,
    pub pos: Pos,
}

/// A derived one would copy the short lists item by item, and call out to clone the empty ones.
impl Clone for Inst {
    #[inline]
    fn clone(&self) -> Self {
        Self {
            op: self.op.clone(),
            operands: match self.operands[..] {
                [a] => SmallVec::from_buf_and_len([a; 3], 1),
                [a, b] => SmallVec::from_buf_and_len([a, b, b], 2),
                _ => SmallVec::from_slice(&self.operands),
            },
            blocks: if self.blocks.is_empty() {
                SmallVec::new()
            } else {
                SmallVec::from_slice(&self.blocks)
            },
            metadata: if self.metadata.0.is_empty() {
                Attachments::default()
            } else {
                self.metadata.clone()
            },
            debug: if self.debug.is_empty() { ThinVec::new() } else { self.debug.clone() },
            ..*self
        }
    }
}

/// An operation. Each variant's comment lists its operands, and after a semicolon its blocks.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// The result, unless it is void.
    Ret,
    /// Either nothing; the destination. Or the condition; then, else.
    Br,
    /// The condition, each case's constant; the default, each case's block.
    Switch,
    /// The address; the possible destinations.
    IndirectBr,
    Unreachable,
    /// The exception.
    Resume,
    /// The callee, the arguments, the operands of each bundle.
    Call(Box<Call>),
    /// As for a call; normal, unwind.
    Invoke(Box<Call>),
    /// As for a call; fall-through, each indirect destination.
    CallBr(Box<Call>),
    /// Left, right.
    Binary(BinaryOp),
    FNeg,
    Cast(CastOp),
    /// Left, right.
    ICmp(IntPredicate),
    /// Left, right.
    FCmp(FloatPredicate),
    /// The condition, then, else.
    Select,
    /// Each incoming value; each predecessor, once for each of its edges.
    Phi,
    Freeze,
    /// The number of elements, `i32 1` where the text has none.
    Alloca {
        ty: TypeId,
        align: u64,
    },
    /// The pointer.
    Load(Access),
    /// The value, the pointer.
    Store(Access),
    /// The base, each index. Only constant expressions have `inrange`.
    Gep {
        source: TypeId,
        inrange: Option<Box<(i64, i64)>>,
    },
    Fence(Atomic),
    /// The pointer, the expected value, the new value.
    CmpXchg {
        access: Access,
        failure: Ordering,
    },
    /// The pointer, the value.
    AtomicRmw(RmwOp, Access),
    /// The vector, the index.
    ExtractElement,
    /// The vector, the element, the index.
    InsertElement,
    /// Left, right, the constant mask.
    ShuffleVector,
    /// The aggregate.
    ExtractValue(Box<[u32]>),
    /// The aggregate, the element.
    InsertValue(Box<[u32]>),
    /// The `va_list`.
    VaArg,
    /// Each clause's constant.
    LandingPad(Box<[Clause]>),
    /// The parent pad; each handler, then the unwind destination unless it is the caller.
    CatchSwitch {
        unwinds_to_caller: bool,
    },
    /// The `catchswitch`, each argument.
    CatchPad,
    /// The parent pad, each argument.
    CleanupPad,
    /// The pad; the destination.
    CatchRet,
    /// The pad; the unwind destination unless it is the caller.
    CleanupRet,
}

impl Op {
    /// The opcode, as the text spells it.
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Ret => "ret",
            Self::Br => "br",
            Self::Switch => "switch",
            Self::IndirectBr => "indirectbr",
            Self::Unreachable => "unreachable",
            Self::Resume => "resume",
            Self::Call(_) => "call",
            Self::Invoke(_) => "invoke",
            Self::CallBr(_) => "callbr",
            Self::Binary(op) => op.keyword(),
            Self::FNeg => "fneg",
            Self::Cast(op) => op.keyword(),
            Self::ICmp(_) => "icmp",
            Self::FCmp(_) => "fcmp",
            Self::Select => "select",
            Self::Phi => "phi",
            Self::Freeze => "freeze",
            Self::Alloca { .. } => "alloca",
            Self::Load(_) => "load",
            Self::Store(_) => "store",
            Self::Gep { .. } => "getelementptr",
            Self::Fence(_) => "fence",
            Self::CmpXchg { .. } => "cmpxchg",
            Self::AtomicRmw(..) => "atomicrmw",
            Self::ExtractElement => "extractelement",
            Self::InsertElement => "insertelement",
            Self::ShuffleVector => "shufflevector",
            Self::ExtractValue(_) => "extractvalue",
            Self::InsertValue(_) => "insertvalue",
            Self::VaArg => "va_arg",
            Self::LandingPad(_) => "landingpad",
            Self::CatchSwitch { .. } => "catchswitch",
            Self::CatchPad => "catchpad",
            Self::CleanupPad => "cleanuppad",
            Self::CatchRet => "catchret",
            Self::CleanupRet => "cleanupret",
        }
    }

    /// The flags that the operation can have. Fast-math flags also need a floating-point result.
    pub(crate) fn allowed_flags(&self) -> Flags {
        use {BinaryOp::*, CastOp::*};
        match self {
            Self::Binary(Add | Sub | Mul | Shl) | Self::Cast(Trunc) => Flags::NUW | Flags::NSW,
            Self::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
            Self::Binary(Or) => Flags::DISJOINT,
            Self::Binary(FAdd | FSub | FMul | FDiv | FRem) | Self::Cast(FpTrunc | FpExt) => {
                Flags::FAST
            }
            Self::FNeg | Self::FCmp(_) | Self::Select | Self::Phi | Self::Call(_) => Flags::FAST,
            Self::Cast(ZExt | UiToFp) => Flags::NNEG,
            Self::ICmp(_) => Flags::SAMESIGN,
            Self::Gep { .. } => Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
            Self::Load(_) | Self::Store(_) | Self::AtomicRmw(..) => Flags::VOLATILE,
            Self::CmpXchg { .. } => Flags::VOLATILE | Flags::WEAK,
            Self::Alloca { .. } => Flags::INALLOCA | Flags::SWIFTERROR,
            Self::LandingPad(_) => Flags::CLEANUP,
            _ => Flags::empty(),
        }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        const NUW = 1 << 0;
        const NSW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const SAMESIGN = 1 << 5;
        /// Implies `nusw`, whether or not that flag is set.
        const INBOUNDS = 1 << 6;
        const NUSW = 1 << 7;
        const REASSOC = 1 << 8;
        const NNAN = 1 << 9;
        const NINF = 1 << 10;
        const NSZ = 1 << 11;
        const ARCP = 1 << 12;
        const CONTRACT = 1 << 13;
        const AFN = 1 << 14;
        /// All fast-math flags.
        const FAST = 0x7f << 8;
        const VOLATILE = 1 << 15;
        const WEAK = 1 << 16;
        const INALLOCA = 1 << 17;
        const SWIFTERROR = 1 << 18;
        const CLEANUP = 1 << 19;
    }
}

/// What `call`, `invoke` and `callbr` have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// The function type that the call uses, which need not be the callee's.
    pub signature: TypeId,
    pub conv: CallingConv,
    pub tail: Option<Tail>,
    pub attrs: AttrList,
    pub bundles: Vec<Bundle>,
}

impl Call {
    pub fn new(signature: TypeId) -> Self {
        Self {
            signature,
            conv: CallingConv::C,
            tail: None,
            attrs: AttrList::default(),
            bundles: Vec::new(),
        }
    }

    /// How many of the instruction's operands, at their end, belong to bundles.
    pub(crate) fn bundled_operands(&self) -> usize {
        self.bundles.iter().map(|bundle| bundle.len as usize).sum()
    }
}

/// An operand bundle: its tag, and how many of the call's operands are its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bundle {
    pub tag: Name,
    pub len: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum CallingConv {
    #[default]
    C,
    Fast,
    Cold,
    Tail,
    /// Any other, as its text.
    Other(Name),
}

/// How a load, store or atomic operation reaches memory. Volatility is a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// In bytes. Where the text has none, the reader fills in the default.
    pub align: u64,
    pub atomic: Option<Atomic>,
}

impl Access {
    pub(crate) fn aligned(align: u64) -> Self {
        Self { align, atomic: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atomic {
    pub ordering: Ordering,
    pub scope: Option<Name>,
}

keywords! { Tail { Tail "tail", MustTail "musttail", NoTail "notail", } }

keywords! { Clause { Catch "catch", Filter "filter", } }

keywords! {
    Ordering {
        Unordered "unordered", Monotonic "monotonic", Acquire "acquire", Release "release", AcqRel "acq_rel",
        SeqCst "seq_cst",
    }
}

keywords! {
    BinaryOp {
        Add "add", Sub "sub", Mul "mul", UDiv "udiv", SDiv "sdiv", URem "urem", SRem "srem", Shl "shl", LShr "lshr",
        AShr "ashr", And "and", Or "or", Xor "xor", FAdd "fadd", FSub "fsub", FMul "fmul", FDiv "fdiv", FRem "frem",
    }
}

impl BinaryOp {
    pub fn is_float(self) -> bool {
        self >= Self::FAdd
    }
}

keywords! {
    CastOp {
        Trunc "trunc", ZExt "zext", SExt "sext", FpTrunc "fptrunc", FpExt "fpext", FpToUi "fptoui", FpToSi "fptosi",
        UiToFp "uitofp", SiToFp "sitofp", PtrToInt "ptrtoint", PtrToAddr "ptrtoaddr", IntToPtr "inttoptr",
        BitCast "bitcast", AddrSpaceCast "addrspacecast",
    }
}

keywords! {
    IntPredicate { Eq "eq", Ne "ne", Ugt "ugt", Uge "uge", Ult "ult", Ule "ule", Sgt "sgt", Sge "sge", Slt "slt", Sle "sle", }
}

keywords! {
    /// As a number, bits 0 to 3 say whether it holds for equal, greater, less and unordered operands.
    FloatPredicate {
        False "false", Oeq "oeq", Ogt "ogt", Oge "oge", Olt "olt", Ole "ole", One "one", Ord "ord",
        Uno "uno", Ueq "ueq", Ugt "ugt", Uge "uge", Ult "ult", Ule "ule", Une "une", True "true",
    }
}

keywords! {
    RmwOp {
        Xchg "xchg", Add "add", Sub "sub", And "and", Nand "nand", Or "or", Xor "xor", Max "max", Min "min",
        UMax "umax", UMin "umin", FAdd "fadd", FSub "fsub", FMax "fmax", FMin "fmin", FMaximum "fmaximum",
        FMinimum "fminimum", UIncWrap "uinc_wrap", UDecWrap "udec_wrap", USubCond "usub_cond", USubSat "usub_sat",
    }
}

impl Inst {
    #[inline]
    pub fn new(op: Op, ty: TypeId, operands: impl IntoIterator<Item = Value>) -> Self {
        let mut list = SmallVec::new();
        operands.into_iter().for_each(|operand| list.push(operand));
        Self {
            op,
            ty,
            flags: Flags::empty(),
            operands: list,
            blocks: SmallVec::new(),
            name: None,
            metadata: Attachments::default(),
            debug: ThinVec::new(),
            pos: Pos::default(),
        }
    }

    /// `br label %to`
    pub fn jump(to: BlockId) -> Self {
        Self::new(Op::Br, TypeId::VOID, []).with_blocks([to])
    }

    #[must_use]
    pub fn with_blocks(mut self, blocks: impl IntoIterator<Item = BlockId>) -> Self {
        self.blocks = blocks.into_iter().collect();
        self
    }

    #[must_use]
    pub fn with_flags(mut self, flags: Flags) -> Self {
        self.flags = flags;
        self
    }

    pub fn is_terminator(&self) -> bool {
        use Op::*;
        matches!(
            self.op,
            Ret | Br
                | Switch
                | IndirectBr
                | Unreachable
                | Resume
                | Invoke(_)
                | CallBr(_)
                | CatchSwitch { .. }
                | CatchRet
                | CleanupRet
        )
    }

    pub fn is_phi(&self) -> bool {
        matches!(self.op, Op::Phi)
    }

    /// Whether it must be the first instruction of a block that only unwinding reaches.
    pub fn is_pad(&self) -> bool {
        matches!(
            self.op,
            Op::LandingPad(_) | Op::CatchSwitch { .. } | Op::CatchPad | Op::CleanupPad
        )
    }

    /// The details of a `call`, `invoke` or `callbr`.
    pub fn call(&self) -> Option<&Call> {
        if let Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) = &self.op {
            Some(call)
        } else {
            None
        }
    }

    pub fn call_mut(&mut self) -> Option<&mut Call> {
        if let Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) = &mut self.op {
            Some(call)
        } else {
            None
        }
    }

    pub fn is_musttail(&self) -> bool {
        self.call().is_some_and(|call| call.tail == Some(Tail::MustTail))
    }

    /// A call's arguments; none for any other instruction. Argument `i` is operand `i + 1`.
    pub fn args(&self) -> &[Value] {
        let Some(call) = self.call() else { return &[] };
        let in_bundles = call.bundled_operands();
        &self.operands[1..self.operands.len() - in_bundles]
    }

    /// A call's bundles: each tag with its operands.
    pub fn bundles(&self) -> impl Iterator<Item = (Name, &[Value])> {
        let bundles = self.call().map_or(&[][..], |call| &call.bundles);
        bundles.iter().scan(1 + self.args().len(), |next, bundle| {
            let start = std::mem::replace(next, *next + bundle.len as usize);
            Some((bundle.tag, &self.operands[start..*next]))
        })
    }

    /// A phi's incoming values, each with its predecessor.
    pub fn incoming(&self) -> impl Iterator<Item = (Value, BlockId)> {
        self.operands.iter().copied().zip(self.blocks.iter().copied())
    }

    /// Keeps those entries of a phi for which `keep` holds.
    pub fn retain_incoming(&mut self, mut keep: impl FnMut(Value, BlockId) -> bool) {
        (self.operands, self.blocks) =
            self.incoming().filter(|&(value, block)| keep(value, block)).unzip();
    }
}
