//! The small integers that stand for everything in a module.

use cranelift_entity::entity_impl;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub(crate) u32);
        entity_impl!($name, $prefix);
    )*};
}

ids! {
    /// An interned byte string.
    Name "name";
    /// An interned type. Equal ids mean equal types, within one module.
    TypeId "type";
    /// An interned constant. Equal ids mean equal constants, within one module.
    ConstId "const";
    /// An interned set of attributes.
    AttrsId "attrs";
    /// A metadata node.
    MdId "md";
    /// A function, defined or declared.
    FuncId "func";
    /// A global variable.
    VarId "var";
    /// An alias or ifunc.
    AliasId "alias";
    /// A basic block, within one function.
    BlockId "block";
    /// An instruction, within one function.
    InstId "inst";
    /// A natural loop, within one [`Loops`](crate::Loops).
    LoopId "loop";
}

/// Anything with an `@` name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum GlobalId {
    Function(FuncId),
    Variable(VarId),
    Alias(AliasId),
}

/// An operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    Inst(InstId),
    /// The enclosing function's parameter with this index.
    Arg(u32),
    Const(ConstId),
}

impl Value {
    pub fn as_const(self) -> Option<ConstId> {
        if let Value::Const(id) = self { Some(id) } else { None }
    }

    pub fn as_inst(self) -> Option<InstId> {
        if let Value::Inst(id) = self { Some(id) } else { None }
    }
}

macro_rules! conversions {
    ($($from:ty => $to:ident :: $variant:ident,)*) => {$(
        impl From<$from> for $to {
            fn from(id: $from) -> Self {
                $to::$variant(id)
            }
        }
    )*};
}

conversions! {
    InstId => Value::Inst,
    ConstId => Value::Const,
    FuncId => GlobalId::Function,
    VarId => GlobalId::Variable,
    AliasId => GlobalId::Alias,
}

/// Where something stood in the text that it was read from. The default is nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pos(u32);

impl Pos {
    /// The place at a byte offset.
    pub fn at(offset: usize) -> Self {
        Self(u32::try_from(offset + 1).unwrap_or(0))
    }

    pub fn offset(self) -> Option<usize> {
        (self.0 as usize).checked_sub(1)
    }
}
