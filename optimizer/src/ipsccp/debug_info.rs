//! Keeps a deleted global visible to the debugger.

use ir::{ConstId, Constant, Md, MdBody, MdField, MdId, MdNode, MdValue, Module, Name, VarId};

/// Describes the variable by its value, now that it has no address.
pub(super) fn keep_value_for_debugger(module: &mut Module, id: VarId, value: ConstId) {
    let attached: Vec<MdId> = module.variables[id]
        .symbol
        .metadata
        .0
        .iter()
        .filter(|entry| entry.0 == Name::DBG)
        .map(|entry| entry.1)
        .collect();
    let ctx = &mut module.ctx;
    let bits = match ctx[value].kind {
        Constant::Int(_) => ctx
            .as_signed(value)
            .and_then(|number| i64::try_from(number).ok())
            .map(|number| number as u64),
        Constant::Float(bits)
            if ctx.float_kind(ctx[value].ty).is_some_and(|kind| kind.bits() <= 64) =>
        {
            Some(bits as u64)
        }
        Constant::Zero if ctx.is_pointer(ctx[value].ty) => Some(0),
        _ => None,
    };
    let (&[description], Some(bits)) = (&attached[..], bits) else { return };
    let words = ["DW_OP_constu", &bits.to_string(), "DW_OP_stack_value"];
    let fields =
        words.map(|word| MdField { key: None, value: MdValue::Text(ctx.intern_name(word)) }).into();
    let (kind, key) = (ctx.intern_name("DIExpression"), ctx.intern_name("expr"));
    // An expression that is there already selects a fragment of a larger variable, or transforms it.
    let MdBody::Specialized { fields: old, .. } = &ctx[description].body else { return };
    let is_plain = |node: MdId| matches!(&ctx[node].body, MdBody::Specialized { fields, .. } if fields.is_empty());
    let Some(index) = old.iter().position(|field| {
        field.key == Some(key)
            && matches!(field.value, MdValue::Md(Md::Node(node)) if is_plain(node))
    }) else {
        return;
    };
    let expression =
        ctx.add_metadata(MdNode { distinct: false, body: MdBody::Specialized { kind, fields } });
    if let MdBody::Specialized { fields, .. } = &mut ctx.metadata_mut(description).body {
        fields[index].value = MdValue::Md(Md::Node(expression));
    }
}
