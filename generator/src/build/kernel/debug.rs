//! Debug info, which must not change what an optimizer does to the code, nor be broken by it.

use ir::{
    Context, DebugOperand, DebugRecord, Md, MdBody, MdField, MdId, MdNode, MdValue, Name, TypeId,
};

use crate::build::Generator;

enum Field<'a> {
    Node(MdId),
    String(&'a str),
    Text(&'a str),
}

use Field::{Node, String, Text};

fn node(ctx: &mut Context, kind: &str, distinct: bool, fields: &[(&str, Field)]) -> MdId {
    let kind = ctx.intern_name(kind);
    let fields = fields.iter().map(|(key, value)| {
        let value = match *value {
            Node(node) => MdValue::Md(Md::Node(node)),
            String(text) => MdValue::String(ctx.intern_name(text)),
            Text(text) => MdValue::Text(ctx.intern_name(text)),
        };
        MdField { key: Some(ctx.intern_name(key)), value }
    });
    let body = MdBody::Specialized { kind, fields: fields.collect() };
    ctx.add_metadata(MdNode { distinct, body })
}

impl Generator<'_> {
    /// Gives each instruction a line, and each function a variable that many of its integers are values of.
    pub(super) fn add_debug_info(&mut self) {
        let ctx = &mut self.module.ctx;
        let file = node(
            ctx,
            "DIFile",
            false,
            &[("filename", String("case.c")), ("directory", String("."))],
        );
        let unit = node(
            ctx,
            "DICompileUnit",
            true,
            &[
                ("language", Text("DW_LANG_C99")),
                ("file", Node(file)),
                ("emissionKind", Text("FullDebug")),
            ],
        );
        let types = ctx.tuple(Vec::new());
        let signature = node(ctx, "DISubroutineType", false, &[("types", Node(types))]);
        let integer = node(
            ctx,
            "DIBasicType",
            false,
            &[("name", String("long")), ("size", Text("64")), ("encoding", Text("DW_ATE_signed"))],
        );
        let (expression, kind) =
            (node(ctx, "DIExpression", false, &[]), ctx.intern_name("dbg_value"));
        let [warn, version] = [2, 3].map(|number| Md::Const(ctx.int(TypeId::I32, number)));
        let flag = vec![warn, Md::String(ctx.intern_name("Debug Info Version")), version];
        let flag = ctx.tuple(flag);
        self.module.named_metadata.extend(
            [("llvm.dbg.cu", unit), ("llvm.module.flags", flag)]
                .map(|(name, node)| (ctx.intern_name(name), vec![node])),
        );

        for id in self.module.functions.ids().collect::<Vec<_>>() {
            let function = &mut self.module.functions[id];
            if function.is_declaration() {
                continue;
            }
            let fields = [
                ("name", String("f")),
                ("file", Node(file)),
                ("type", Node(signature)),
                ("spFlags", Text("DISPFlagDefinition")),
                ("unit", Node(unit)),
            ];
            let scope = node(ctx, "DISubprogram", true, &fields);
            let variable = node(
                ctx,
                "DILocalVariable",
                false,
                &[("name", String("v")), ("scope", Node(scope)), ("type", Node(integer))],
            );
            function.symbol.metadata.set(Name::DBG, scope);
            let mut previous = None;
            for (line, inst) in (1..).zip(function.inst_ids().collect::<Vec<_>>()) {
                let location = node(
                    ctx,
                    "DILocation",
                    false,
                    &[("line", Text(&format!("{line}"))), ("scope", Node(scope))],
                );
                function[inst].metadata.set(Name::DBG, location);
                if let Some(value) =
                    previous.filter(|_| !function[inst].is_phi() && self.rng.chance(60))
                {
                    let nodes = [variable, expression, location]
                        .map(|node| DebugOperand::Md(Md::Node(node)));
                    function[inst].debug.push(DebugRecord {
                        kind,
                        operands: [DebugOperand::Value(value)].into_iter().chain(nodes).collect(),
                    });
                }
                previous = ctx.int_width(function[inst].ty).map(|_| inst.into());
            }
        }
    }
}
