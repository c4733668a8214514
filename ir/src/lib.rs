//! LLVM IR: the data model, its reader, printer and verifier, and control-flow analyses.
//!
//! The model holds today's IR only: opaque pointers, `memory(...)`, debug records. The reader
//! upgrades older spellings and the printer can write them again. It has no semantics: nothing
//! here folds a constant or knows what poison does.
//!
//! This crate is internal to `optwitness` and promises no stable interface.

#[macro_use]
mod keywords;

mod attributes;
mod builder;
mod cfg;
mod constant;
mod context;
mod diagnostic;
mod dialect;
mod dominators;
mod float;
mod function;
mod global;
mod hash;
mod ids;
mod import;
mod inst;
mod intrinsics;
mod layout;
mod loops;
mod mangling;
mod metadata;
mod module;
mod print;
mod profile;
mod reachable;
mod read;
mod spellings;
pub mod support;
mod table;
mod types;
mod verify;

pub use attributes::{Attr, AttrKind, AttrList, Captures, Location, MemoryEffects, ModRef};
pub use builder::Builder;
pub use cfg::{Cfg, Predecessors};
pub use constant::{ConstData, ConstExpr, Constant, InlineAsm};
pub use context::Context;
pub use diagnostic::Diagnostic;
pub use dialect::{Dialect, print_for};
pub use dominators::Dominators;
pub use function::{Block, Function, Param};
pub use global::{Alias, Comdat, Linkage, Symbol, UnnamedAddr, Variable, Visibility};
pub use ids::{
    AliasId, AttrsId, BlockId, ConstId, FuncId, GlobalId, InstId, LoopId, MdId, Name, Pos, TypeId,
    Value, VarId,
};
pub use import::{Clash, Importer, compact};
pub use inst::{
    Access, Atomic, BinaryOp, Bundle, Call, CallingConv, CastOp, Clause, Flags, FloatPredicate,
    Inst, IntPredicate, Op, Ordering, RmwOp, Tail,
};
pub use layout::DataLayout;
pub use loops::{Loop, Loops};
pub use metadata::{Attachments, DebugOperand, DebugRecord, Md, MdBody, MdField, MdNode, MdValue};
pub use module::Module;
pub use print::{
    print, print_attr, print_const, print_definition, print_function, print_global, print_inst,
    print_type,
};
use print::{print_block, print_value};
pub use profile::ValueProfile;
pub use read::{MAX_DEPTH, decode, read, read_later_release};
pub use table::Table;
pub use types::{FloatKind, Signature, StructBody, Type};
pub use verify::{verify, verify_for};

pub use cranelift_entity::{EntityRef, EntitySet, PrimaryMap, SecondaryMap};
