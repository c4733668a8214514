//! Flags, operations and constant expressions that a release lacks.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use crate::{
    BinaryOp, BlockId, CastOp, ConstData, ConstId, Constant, Context, Flags, Function, Inst,
    InstId, Md, MdId, Module, Op, RmwOp, Type, TypeId, Value,
};

/// What the release lacks, as words that follow "has no".
type Result<T> = std::result::Result<T, String>;

pub(super) fn atomic_operation_since(op: RmwOp) -> u8 {
    match op {
        RmwOp::FMax | RmwOp::FMin => 15,
        RmwOp::UIncWrap | RmwOp::UDecWrap => 16,
        RmwOp::USubCond | RmwOp::USubSat => 20,
        RmwOp::FMaximum | RmwOp::FMinimum => 21,
        _ => 11,
    }
}

/// Whether the release still has the operation as a constant expression.
fn has_expression(op: &Op, release: u8) -> bool {
    use {BinaryOp::*, CastOp::*};
    let removed_in = match op {
        Op::ExtractValue(_)
        | Op::InsertValue(_)
        | Op::Binary(UDiv | SDiv | URem | SRem | FAdd | FSub | FMul | FDiv | FRem) => 15,
        Op::FNeg => 16,
        Op::Select => 17,
        Op::Binary(And | Or | LShr | AShr)
        | Op::Cast(ZExt | SExt | FpTrunc | FpExt | FpToUi | FpToSi | UiToFp | SiToFp) => 18,
        Op::ICmp(_) | Op::FCmp(_) | Op::Binary(Shl) => 19,
        Op::Binary(Mul) => 21,
        _ => return true,
    };
    release < removed_in
}

pub(super) fn has_dropped_expressions(ctx: &Context, release: u8) -> bool {
    (0..ctx.const_count()).any(|index| match &ctx[ConstId::new(index)].kind {
        Constant::Expr(expr) => !has_expression(&expr.op, release),
        _ => false,
    })
}

fn downgrade_operation(
    ctx: &Context,
    op: &mut Op,
    flags: &mut Flags,
    ty: TypeId,
    release: u8,
) -> Result<()> {
    let (since, newer) = match op {
        Op::Binary(BinaryOp::Or) | Op::Cast(CastOp::ZExt) => (18, *flags),
        Op::Cast(CastOp::Trunc | CastOp::UiToFp) => (19, *flags),
        Op::Gep { .. } => (19, Flags::NUSW | Flags::NUW),
        Op::ICmp(_) | Op::Cast(CastOp::FpTrunc | CastOp::FpExt) => (20, *flags),
        Op::Call(_) | Op::Phi | Op::Select if ctx.struct_body(ty).is_some() => (20, *flags),
        _ => (0, Flags::empty()),
    };
    if release < since {
        flags.remove(newer);
    }
    match op {
        Op::Gep { inrange, .. } if release < 19 => *inrange = None,
        Op::Cast(cast @ CastOp::PtrToAddr) if release < 22 => *cast = CastOp::PtrToInt,
        Op::AtomicRmw(op, _) if release < atomic_operation_since(*op) => {
            return Err(format!("`atomicrmw {}`", op.keyword()));
        }
        _ => {}
    }
    match ctx[ty] {
        Type::Other(text) if release < if ctx[text] == "x86_amx" { 12 } else { 16 } => {
            Err(format!("type `{}`", &ctx[text]))
        }
        _ => Ok(()),
    }
}

/// `undef` was not yet allowed in place of the result.
fn return_musttail_results(function: &mut Function) {
    for &block in &function.layout {
        if let [.., call, ret] = *function.blocks[block].insts
            && function.insts[call].is_musttail()
        {
            function.insts[ret].operands.iter_mut().for_each(|result| *result = call.into());
        }
    }
}

struct Downgrade<'a> {
    ctx: &'a mut Context,
    release: u8,
    /// Each constant's new form, or the operation that keeps it from being a constant any more.
    constants: FxHashMap<ConstId, std::result::Result<ConstId, &'static str>>,
}

pub(super) fn downgrade(module: &mut Module, release: u8) -> Result<()> {
    let mut downgrade =
        Downgrade { ctx: &mut module.ctx, release, constants: FxHashMap::default() };
    for id in module.variables.ids().collect::<Vec<_>>() {
        let variable = &mut module.variables[id];
        variable.init = variable.init.map(|init| downgrade.initializer(init)).transpose()?;
        let since = |clause: &[u8]| if clause.starts_with(b"code_model") { 18 } else { 15 };
        variable.clauses.retain(|&clause| release >= since(&downgrade.ctx[clause]));
    }
    for id in module.aliases.ids().collect::<Vec<_>>() {
        module.aliases[id].target = downgrade.initializer(module.aliases[id].target)?;
    }
    for id in module.functions.ids().collect::<Vec<_>>() {
        downgrade.function(&mut module.functions[id])?;
    }
    for id in (0..downgrade.ctx.metadata_count()).map(MdId::new) {
        let mut node = downgrade.ctx[id].clone();
        for operand in node.operands_mut() {
            if let Md::Const(constant) = operand {
                *constant = downgrade.incidental(*constant);
            }
        }
        *downgrade.ctx.metadata_mut(id) = node;
    }
    for comdat in &mut module.comdats {
        if release < 13 && module.ctx[comdat.selection] == "nodeduplicate" {
            comdat.selection = module.ctx.intern_name("noduplicates");
        }
    }
    Ok(())
}

impl Downgrade<'_> {
    fn initializer(&mut self, constant: ConstId) -> Result<ConstId> {
        self.constant(constant).map_err(|keyword| format!("`{keyword}` in constants"))
    }

    /// A constant in metadata or a debug record, which may be given up.
    fn incidental(&mut self, constant: ConstId) -> ConstId {
        self.constant(constant).unwrap_or_else(|_| self.ctx.poison(self.ctx[constant].ty))
    }

    fn constant(&mut self, old: ConstId) -> std::result::Result<ConstId, &'static str> {
        if self.ctx[old].kind.operands().is_empty() {
            return Ok(old);
        }
        if let Some(&known) = self.constants.get(&old) {
            return known;
        }
        let new = self.compound_constant(old);
        self.constants.insert(old, new);
        new
    }

    fn compound_constant(&mut self, old: ConstId) -> std::result::Result<ConstId, &'static str> {
        let ConstData { ty, kind } = self.ctx[old].clone();
        let operands = kind
            .operands()
            .iter()
            .map(|&operand| self.constant(operand))
            .collect::<std::result::Result<Vec<_>, _>>()?;
        Ok(match kind {
            Constant::Expr(expr) => {
                let (mut op, mut flags) = (expr.op.clone(), expr.flags);
                if !has_expression(&op, self.release)
                    || downgrade_operation(self.ctx, &mut op, &mut flags, ty, self.release).is_err()
                {
                    return Err(op.keyword());
                }
                self.ctx.expr(ty, op, flags, &operands)
            }
            Constant::Wrapped { keyword, .. } => match &*self.ctx[keyword] {
                b"ptrauth" if self.release < 19 => return Err("ptrauth"),
                b"no_cfi" if self.release < 14 => operands[0],
                b"dso_local_equivalent" if self.release < 12 => operands[0],
                _ => old,
            },
            Constant::Aggregate(_) => self.ctx.aggregate(ty, &operands),
            _ => old,
        })
    }

    fn function(&mut self, function: &mut Function) -> Result<()> {
        // What replaces constant expressions, by the instruction that it goes before.
        let mut computed = FxHashMap::<InstId, Vec<InstId>>::default();
        let mut on_edges = FxHashMap::<(BlockId, ConstId), Value>::default();
        for id in function.inst_ids().collect::<Vec<_>>() {
            let Inst { op, flags, ty, .. } = &mut function[id];
            downgrade_operation(self.ctx, op, flags, *ty, self.release)?;
            if self.release < 15 && self.has_label_constraints(&function[id]) {
                return Err("`callbr` with label constraints".to_owned());
            }
            for value in function[id].debug.iter_mut().flat_map(|record| record.values_mut()) {
                *value =
                    value.as_const().map_or(*value, |constant| self.incidental(constant).into());
            }
            for index in 0..function[id].operands.len() {
                let Value::Const(old) = function[id].operands[index] else { continue };
                function[id].operands[index] = match self.constant(old) {
                    Ok(new) => new.into(),
                    Err(_) if function[id].is_phi() => {
                        let from = function[id].blocks[index];
                        let end = function.terminator(from).unwrap_or(id);
                        match on_edges.get(&(from, old)) {
                            Some(&value) => value,
                            None => {
                                let value =
                                    self.compute(function, old, computed.entry(end).or_default())?;
                                *on_edges.entry((from, old)).or_insert(value)
                            }
                        }
                    }
                    Err(_) => self.compute(function, old, computed.entry(id).or_default())?,
                };
            }
        }
        super::insert_before(function, computed);
        if self.release < 13 {
            return_musttail_results(function);
        }
        Ok(())
    }

    fn has_label_constraints(&self, inst: &Inst) -> bool {
        let callee = inst
            .operands
            .first()
            .and_then(|callee| callee.as_const())
            .map(|callee| &self.ctx[callee].kind);
        matches!(callee, Some(Constant::Asm(asm)) if self.ctx[asm.constraints].contains(&b'!'))
    }

    /// Turns an expression that the release no longer has into instructions.
    fn compute(
        &mut self,
        function: &mut Function,
        constant: ConstId,
        insts: &mut Vec<InstId>,
    ) -> Result<Value> {
        let ConstData { ty, kind } = self.ctx[constant].clone();
        let (Err(_), Constant::Expr(expr)) = (self.constant(constant), kind) else {
            return self.initializer(constant).map(Value::Const);
        };
        let operands = expr
            .operands
            .iter()
            .map(|&operand| self.compute(function, operand, insts))
            .collect::<Result<Vec<_>>>()?;
        let mut inst = Inst::new(expr.op.clone(), ty, operands).with_flags(expr.flags);
        if let Op::Gep { inrange, .. } = &mut inst.op {
            *inrange = None;
        }
        downgrade_operation(self.ctx, &mut inst.op, &mut inst.flags, ty, self.release)?;
        insts.push(function.insts.push(inst));
        Ok(insts[insts.len() - 1].into())
    }
}
