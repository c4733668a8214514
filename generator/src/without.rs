//! Constructs to leave out, for an optimizer that handles only a part of the IR.
//!
//! The builder avoids them where that is easy. What still has one is then taken out of the module,
//! so the guarantee does not rest on every corner of the builder.

use ir::{Constant, Flags, FloatKind, GlobalId, Inst, Module, Type, TypeId, Value};

use crate::aim::{Family, UnknownName, parts};
use crate::features;
use crate::opcodes::operation_name;

/// Names that stand for others too.
const IMPLIED: &[(&str, &str)] = &[
    ("floats", "half bfloat float double x86_fp80 fp128 ppc_fp128 libm strict-fp"),
    ("vectors", "scalable"),
    ("ptr", "pointers memops cells tables function-pointers memory library"),
    ("globals", "cells tables"),
    ("arrays", "tables"),
    ("loops", "loop irreducible endless-loops"),
    ("branches", "switch switches diamond"),
    ("switch", "switches"),
    ("invoke", "invokes"),
    ("indirectbr", "block-addresses"),
    ("va_arg", "varargs"),
    ("assume", "assumptions"),
    ("assumptions", "assume"),
    ("switches", "switch"),
    ("atomics", "atomicrmw cmpxchg fence"),
    ("division", "udiv sdiv urem srem"),
    ("memops", "memcpy memmove memset"),
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Without {
    names: Vec<String>,
}

impl Without {
    /// Reads a comma-separated list of opcodes, intrinsics, types, features and families.
    pub fn parse(list: &str) -> Result<Self, UnknownName> {
        let known = || {
            let implied = IMPLIED.iter().flat_map(|row| row.1.split(' ').chain([row.0]));
            let words =
                implied.chain(parts().map(|part| part.0)).chain(Family::ALL.map(Family::name));
            words.map(str::to_owned).chain(features::names())
        };
        let mut names = Vec::new();
        for word in list.split(',').map(str::trim) {
            let is_integer =
                word.strip_prefix('i').is_some_and(|width| width.parse::<u32>().is_ok());
            let name = [Some(word), word.strip_prefix("llvm.")]
                .into_iter()
                .flatten()
                .find(|&word| is_integer || known().any(|name| name == word));
            let name = name.ok_or_else(|| {
                UnknownName::new(word, "opcode, intrinsic, type, feature or family", known())
            })?;
            let implied =
                IMPLIED.iter().filter(|row| row.0 == name).flat_map(|row| row.1.split(' '));
            names.extend(implied.chain([name]).map(str::to_owned));
        }
        Ok(Self { names })
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }

    /// Removes each global that has one of the constructs, or refers to one that has. Tells whether
    /// a function is left that can be called from outside.
    pub fn prune(&self, module: &mut Module) -> bool {
        if self.is_empty() {
            return true;
        }
        let offenders: Vec<_> =
            module.globals().filter(|&global| self.is_in(module, global)).collect();
        let reaches_one = |&global: &GlobalId| {
            module.reachable([global]).iter().any(|reached| offenders.contains(reached))
        };
        for global in module
            .globals()
            .filter(|_| !offenders.is_empty())
            .filter(reaches_one)
            .collect::<Vec<_>>()
        {
            module.remove(global);
        }
        // A declaration that is left over may be of the very construct.
        let used = module.reachable(module.globals().filter(|&id| !module.is_declaration(id)));
        for global in module.globals().filter(|id| !used.contains(id)).collect::<Vec<_>>() {
            module.remove(global);
        }
        module
            .functions
            .values()
            .any(|function| !function.is_declaration() && !function.symbol.linkage.is_local())
    }

    fn is_in(&self, module: &Module, global: GlobalId) -> bool {
        match global {
            GlobalId::Alias(_) => self.has("aliases"),
            GlobalId::Variable(id) => {
                let variable = &module.variables[id];
                self.has("globals")
                    || self.is_in_type(module, variable.ty)
                    || variable.init.is_some_and(|init| self.is_in_constant(module, init))
            }
            GlobalId::Function(id) => {
                let function = &module.functions[id];
                let is_in_inst = |inst: &Inst| {
                    let operands = &inst.operands[usize::from(module.callee(inst).is_some())..];
                    let is_in_operand = |&value: &Value| {
                        self.is_in_type(module, function.type_of(&module.ctx, value))
                            || value
                                .as_const()
                                .is_some_and(|constant| self.is_in_constant(module, constant))
                    };
                    let named = match inst.op {
                        ir::Op::Alloca { ty, .. } | ir::Op::Gep { source: ty, .. } => ty,
                        _ => inst.ty,
                    };
                    self.has(inst.op.keyword())
                        || self.has(operation_name(module, inst))
                        || self.has("volatile") && inst.flags.contains(Flags::VOLATILE)
                        || self.is_in_type(module, inst.ty)
                        || self.is_in_type(module, named)
                        || operands.iter().any(is_in_operand)
                };
                self.has("intrinsics") && module.name_of(id).starts_with(b"llvm.")
                    || function
                        .params
                        .iter()
                        .map(|param| param.ty)
                        .chain([function.result])
                        .any(|ty| self.is_in_type(module, ty))
                    || function.instructions().any(|(_, inst)| is_in_inst(inst))
            }
        }
    }

    fn is_in_type(&self, module: &Module, ty: TypeId) -> bool {
        let is_named = match module.ctx[ty] {
            Type::Int(width) => {
                self.has(&format!("i{width}"))
                    || self.has("odd-widths") && ![1, 8, 16, 32, 64].contains(&width)
            }
            Type::Float(kind) => self.has(FloatKind::keyword(kind)),
            Type::Ptr(_) => self.has("ptr"),
            Type::Array { .. } => self.has("arrays"),
            Type::Vector { scalable, .. } => {
                self.has("vectors") || scalable && self.has("scalable")
            }
            Type::Struct(_) | Type::Named { .. } => self.has("structs"),
            _ => false,
        };
        is_named || module.ctx.members(ty).iter().any(|&member| self.is_in_type(module, member))
    }

    fn is_in_constant(&self, module: &Module, constant: ir::ConstId) -> bool {
        let kind = &module.ctx[constant].kind;
        let is_named = match kind {
            Constant::Undef => self.has("undef"),
            Constant::Poison => self.has("poison"),
            Constant::Expr(expr) => self.has("constant-expressions") || self.has(expr.op.keyword()),
            _ => false,
        };
        is_named || kind.operands().iter().any(|&operand| self.is_in_constant(module, operand))
    }
}
