//! Metadata that a release would refuse. Kinds of attachment that it does not know do no harm.

use cranelift_entity::EntityRef;

use crate::{
    Context, DebugOperand, DebugRecord, Md, MdBody, MdField, MdId, MdValue, Module, Name, TypeId,
};

/// The first release with this field in this kind of node, or 0 if release 11 has it.
pub(super) fn field_since(kind: &str, field: &str) -> u8 {
    match (kind, field) {
        (
            _,
            "associated"
            | "allocated"
            | "rank"
            | "isDecl"
            | "stringLength"
            | "stringLengthExpression",
        ) => 12,
        (_, "annotations" | "stringLocationExpression") | ("DIImportedEntity", "elements") => 14,
        (_, "targetFuncName") => 15,
        (_, "num_extra_inhabitants" | "specification") => 20,
        (
            _,
            "atomGroup" | "atomRank" | "keyInstructions" | "enumKind" | "bitStride"
            | "coroSuspendIdx",
        ) => 21,
        ("DILabel", "column" | "isArtificial") => 21,
        (_, "dataSize" | "sourceLanguageVersion") => 22,
        _ => 0,
    }
}

pub(super) fn downgrade(module: &mut Module, release: u8) {
    let ctx = &mut module.ctx;
    for node in (0..ctx.metadata_count()).map(MdId::new) {
        if let Some(body) = older_body(ctx, node, release) {
            ctx.metadata_mut(node).body = body;
        }
        if release < 18 {
            respell_variables(ctx, node, release);
        }
    }
    if release < 15 {
        // The behaviour `min` of a module flag only matters when linking; `max` is the closest.
        let flags =
            module.named_metadata.iter().filter(|(name, _)| ctx[*name] == "llvm.module.flags");
        for flag in flags.flat_map(|(_, nodes)| nodes.clone()).collect::<Vec<_>>() {
            if ctx.tuple_operands(flag).first().and_then(|&behaviour| ctx.md_u64(behaviour))
                == Some(8)
            {
                let max = Md::Const(ctx.int(TypeId::I32, 7));
                ctx.metadata_mut(flag)
                    .operands_mut()
                    .take(1)
                    .for_each(|behaviour| *behaviour = max);
            }
        }
    }

    let assign_id = ctx.find_name("DIAssignID").filter(|_| release < 16);
    for id in module.functions.ids().collect::<Vec<_>>() {
        let function = &mut module.functions[id];
        let is_lacking = |&(kind, node): &(Name, MdId)| {
            Some(kind) == assign_id
                || kind == Name::PROF
                    && release < 22
                    && ctx.tagged_operands(node, "unknown").is_some()
        };
        function.symbol.metadata.0.retain(|attachment| !is_lacking(attachment));
        for inst in function.insts.values_mut() {
            inst.metadata.0.retain(|attachment| !is_lacking(attachment));
            inst.debug.retain(|record| release >= record_since(ctx, record));
        }
    }
}

/// A static member was a member, not a variable, and a global variable had to have a name.
fn respell_variables(ctx: &mut Context, node: MdId, release: u8) {
    let MdBody::Specialized { kind, fields } = &ctx[node].body else { return };
    let position =
        |key: &str| fields.iter().position(|field| field.key.is_some_and(|own| ctx[own] == key));
    let is_variable = |&index: &usize| matches!(fields[index].value, MdValue::Text(tag) if ctx[tag] == "DW_TAG_variable");
    let (replaced, key, value) = match &*ctx[*kind] {
        b"DIDerivedType" if position("tag").filter(is_variable).is_some() => {
            (position("tag"), "tag", MdValue::Text(ctx.intern_name("DW_TAG_member")))
        }
        b"DIGlobalVariable" if release < 15 && position("name").is_none() => {
            (None, "name", MdValue::String(ctx.intern_name("_")))
        }
        _ => return,
    };
    let field = MdField { key: Some(ctx.intern_name(key)), value };
    if let MdBody::Specialized { fields, .. } = &mut ctx.metadata_mut(node).body {
        fields.splice(replaced.map_or(0..0, |index| index..index + 1), [field]);
    }
}

fn record_since(ctx: &Context, record: &DebugRecord) -> u8 {
    match &*ctx[record.kind] {
        b"dbg_declare_value" => 22,
        b"dbg_assign" => 16,
        _ if record.operands.iter().any(|operand| matches!(operand, DebugOperand::ArgList(_))) => {
            13
        }
        _ => 0,
    }
}

fn older_body(ctx: &Context, node: MdId, release: u8) -> Option<MdBody> {
    match &ctx[node].body {
        // Weights did not say where they came from.
        MdBody::Tuple(operands) => match ctx.tagged_operands(node, "branch_weights")? {
            [Md::String(_), weights @ ..] if release < 19 => {
                Some(MdBody::Tuple([&operands[..1], weights].concat()))
            }
            _ => None,
        },
        MdBody::Specialized { kind, fields } => {
            let text = |name: Name| std::str::from_utf8(&ctx[name]).unwrap_or_default();
            let is_known = |key: Option<Name>| {
                key.is_none_or(|key| release >= field_since(text(*kind), text(key)))
            };
            let kept = || fields.iter().filter(|field| is_known(field.key));
            (kept().count() < fields.len())
                .then(|| MdBody::Specialized { kind: *kind, fields: kept().cloned().collect() })
        }
    }
}
