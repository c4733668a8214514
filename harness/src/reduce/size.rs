//! How large a module is, in an order that every useful edit descends.

use ir::{
    Attachments, AttrList, CallingConv, ConstId, Constant, Context, FloatKind, Function, Inst,
    Linkage, Md, Module, Name, Op, Symbol, Type, TypeId,
};

/// Compared field by field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Size {
    instructions: usize,
    /// Those that compute on constants alone. An optimizer folds them, which hides the rewrite that is wrong.
    foldable: usize,
    /// Globals, parameters, blocks and edges.
    structure: usize,
    /// Operands that are not constants.
    data_flow: usize,
    /// Attributes, flags, metadata, and all that makes a constant or type less than plain.
    details: usize,
}

impl Size {
    pub(super) fn of(module: &Module) -> Self {
        let ctx = &module.ctx;
        let header = [
            module.source_filename.is_some(),
            module.triple.is_some(),
            !module.layout.text().is_empty(),
        ];
        let named_nodes: usize =
            module.named_metadata.iter().map(|(_, nodes)| 1 + nodes.len()).sum();
        let mut size =
            Self { details: count(header) + module.asm.len() + named_nodes, ..Self::default() };
        for global in module.globals() {
            size.structure += 1;
            size.details += symbol(ctx, module.symbol(global));
        }
        for variable in module.variables.values() {
            size.details +=
                variable.init.map_or(0, |init| constant(ctx, init)) + type_weight(ctx, variable.ty);
            size.details += ctx[variable.attrs].len()
                + variable.clauses.len()
                + usize::from(variable.externally_initialized);
        }
        size.details +=
            module.aliases.values().map(|alias| constant(ctx, alias.target)).sum::<usize>();
        module.functions.values().for_each(|function| size.add_function(ctx, function));
        size
    }

    fn add_function(&mut self, ctx: &Context, function: &Function) {
        self.structure += function.params.len()
            + function.layout.len()
            + usize::from(function.result != TypeId::VOID);
        let data = [function.prefix, function.prologue, function.personality]
            .map(|constant| constant.is_some());
        self.details +=
            count(data) + count([function.gc.is_some(), function.conv != CallingConv::C]);
        self.details += attributes(ctx, &function.attrs)
            + function.params.iter().map(|param| type_weight(ctx, param.ty)).sum::<usize>();
        function.instructions().for_each(|(_, inst)| self.add_instruction(ctx, inst));
    }

    fn add_instruction(&mut self, ctx: &Context, inst: &Inst) {
        self.instructions += 1;
        self.foldable += usize::from(is_foldable(inst));
        self.structure += inst.blocks.len() + inst.args().len();
        self.details += inst.flags.bits().count_ones() as usize
            + attachments(ctx, &inst.metadata)
            + inst.debug.len()
            + type_weight(ctx, inst.ty);
        for operand in &inst.operands {
            match operand.as_const() {
                Some(operand) => self.details += constant(ctx, operand),
                None => self.data_flow += 1,
            }
        }
        if let Some(call) = inst.call() {
            self.details += attributes(ctx, &call.attrs) + call.bundles.len();
            self.details += count([
                call.tail.is_some(),
                call.conv != CallingConv::C,
                matches!(inst.op, Op::Invoke(_)),
            ]);
        }
    }
}

pub(super) fn is_foldable(inst: &Inst) -> bool {
    use Op::*;
    matches!(
        inst.op,
        Binary(_)
            | FNeg
            | Cast(_)
            | ICmp(_)
            | FCmp(_)
            | Select
            | ExtractElement
            | InsertElement
            | ShuffleVector
    ) && inst.operands.iter().all(|operand| operand.as_const().is_some())
}

fn count<const N: usize>(conditions: [bool; N]) -> usize {
    conditions.into_iter().filter(|&holds| holds).count()
}

fn symbol(ctx: &Context, symbol: &Symbol) -> usize {
    let names =
        [symbol.dll_storage, symbol.thread_local, symbol.section, symbol.partition, symbol.comdat];
    let linkage = match symbol.linkage {
        Linkage::External => 0,
        Linkage::Internal => 1,
        _ => 2,
    };
    count(names.map(|name| name.is_some()))
        + count([
            symbol.dso_local,
            symbol.visibility.is_some(),
            symbol.unnamed_addr.is_some(),
            symbol.align.is_some(),
        ])
        + attachments(ctx, &symbol.metadata)
        + linkage
}

fn attributes(ctx: &Context, attrs: &AttrList) -> usize {
    [attrs.function, attrs.result].iter().chain(attrs.params()).map(|&set| ctx[set].len()).sum()
}

fn attachments(ctx: &Context, attachments: &Attachments) -> usize {
    let operands = |node| {
        ctx.tuple_operands(node).iter().filter(|operand| matches!(operand, Md::Const(_))).count()
    };
    attachments
        .0
        .iter()
        .map(|&(kind, node)| 1 + if kind == Name::PROF { operands(node) } else { 0 })
        .sum()
}

/// Zero weighs nothing, then comes one, then all else.
fn constant(ctx: &Context, id: ConstId) -> usize {
    match &ctx[id].kind {
        _ if ctx.is_zero(id) => 0,
        Constant::Int(1) => 1,
        Constant::Bytes(bytes) => 2 + bytes.len(),
        kind => 2 + kind.operands().iter().map(|&operand| constant(ctx, operand)).sum::<usize>(),
    }
}

fn type_weight(ctx: &Context, ty: TypeId) -> usize {
    match ctx[ty] {
        Type::Void | Type::Int(1 | 8 | 32) | Type::Float(FloatKind::Double) | Type::Ptr(_) => 0,
        Type::Int(_) | Type::Float(_) => 1,
        _ => 2,
    }
}
