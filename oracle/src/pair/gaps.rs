//! Where a module uses something that has a meaning, but no complete model.

use ir::support::{Construct, Support, intrinsic_name};
use ir::{
    Attachments, Attr, AttrList, BlockId, ConstId, Constant, Context, EntityRef, FuncId, GlobalId,
    Inst, InstId, Md, MdId, MemoryEffects, Module, Name, Op,
};

use super::library::is_known_to_optimizers;
use super::names::escape;

/// One use of a construct that is audited or not modelled.
#[derive(Clone, Copy)]
pub(crate) struct Gap<'m> {
    pub construct: Construct,
    pub name: &'m [u8],
    pub support: Support,
    /// The instruction that has it or uses what has it; `None` if the function itself has it.
    pub inst: Option<InstId>,
    /// The declaration or variable that has it, if the instruction only uses that.
    pub owner: Option<GlobalId>,
    pub detail: Detail<'m>,
}

#[derive(Clone, Copy)]
pub(crate) enum Detail<'m> {
    None,
    /// With the place of its set: the function's, the result's, then each parameter's.
    Attr(usize, &'m Attr),
    Node(MdId),
}

impl Gap<'_> {
    pub fn spelling(&self) -> String {
        format!("`{}`", self.construct.spell(&escape(self.name)))
    }
}

/// The properties in a `!llvm.loop` node, each with its name.
pub(crate) fn loop_properties(ctx: &Context, node: MdId) -> impl Iterator<Item = (Name, MdId)> {
    ctx.tuple_operands(node).iter().filter_map(|&operand| match operand {
        Md::Node(property) => match ctx.tuple_operands(property) {
            &[Md::String(name), ..] => Some((name, property)),
            _ => None,
        },
        _ => None,
    })
}

/// Finds the gaps of one module.
pub(crate) struct Gaps<'m> {
    module: &'m Module,
    /// By constant: whether it was seen to have none.
    clean: Vec<bool>,
}

impl<'m> Gaps<'m> {
    pub fn new(module: &'m Module) -> Self {
        Self { module, clean: vec![false; module.ctx.const_count()] }
    }

    /// Visits those that a run meets in a block. The function's own are met in its entry block.
    pub fn each(&mut self, function: FuncId, block: BlockId, visit: &mut dyn FnMut(Gap<'m>)) {
        let Self { module, clean } = self;
        let body = &module.functions[function];
        let mut walker =
            Walker { module, clean, visit, met: 0, inst: None, owner: None, is_played: false };
        if body.entry() == Some(block) {
            walker.attributes(&body.attrs);
            walker.metadata(&body.symbol.metadata);
            if body.prologue.is_some() {
                walker.named(Construct::Attribute, b"prologue");
            }
        }
        for &id in &body[block].insts {
            walker.inst = Some(id);
            walker.instruction(&body[id]);
        }
    }

    pub fn of_function(&mut self, function: FuncId) -> Vec<(BlockId, Gap<'m>)> {
        let mut gaps = Vec::new();
        for &block in &self.module.functions[function].layout {
            self.each(function, block, &mut |gap| gaps.push((block, gap)));
        }
        gaps
    }
}

struct Walker<'m, 'v> {
    module: &'m Module,
    clean: &'v mut [bool],
    /// How many were visited.
    met: usize,
    visit: &'v mut dyn FnMut(Gap<'m>),
    inst: Option<InstId>,
    owner: Option<GlobalId>,
    /// What is being walked is said of an unknown function.
    is_played: bool,
}

impl<'m> Walker<'m, '_> {
    fn meet(
        &mut self,
        (construct, name): (Construct, &'m [u8]),
        support: Support,
        detail: Detail<'m>,
    ) {
        let support =
            if support == Support::Played && !self.is_played { Support::Promise } else { support };
        if support >= Support::Audited {
            self.met += 1;
            (self.visit)(Gap {
                construct,
                name,
                support,
                inst: self.inst,
                owner: self.owner,
                detail,
            });
        }
    }

    fn named(&mut self, construct: Construct, name: &'m [u8]) {
        self.meet((construct, name), construct.support(name), Detail::None);
    }

    fn has_gap(&self, list: &AttrList) -> bool {
        let ctx = &self.module.ctx;
        let mut attrs = [&list.function, &list.result]
            .into_iter()
            .chain(list.params())
            .flat_map(|&set| &ctx[set]);
        attrs.any(|attr| ctx.attr_support(attr) >= Support::Audited)
    }

    fn attributes(&mut self, list: &'m AttrList) {
        self.attributes_from(list, Support::Audited);
    }

    /// Only those that are at least as far from modelled as `least`.
    fn attributes_from(&mut self, list: &'m AttrList, least: Support) {
        let ctx = &self.module.ctx;
        for (place, &set) in
            [&list.function, &list.result].into_iter().chain(list.params()).enumerate()
        {
            for attr in ctx[set].iter().filter(|attr| ctx.attr_support(attr) >= least) {
                self.meet(ctx.attr_name(attr), ctx.attr_support(attr), Detail::Attr(place, attr));
            }
        }
    }

    fn metadata(&mut self, attachments: &Attachments) {
        let ctx = &self.module.ctx;
        for &(kind, node) in &attachments.0 {
            let nested = (kind == Name::LOOP).then(|| loop_properties(ctx, node));
            for (kind, node) in nested.into_iter().flatten().chain([(kind, node)]) {
                self.meet(
                    (Construct::Metadata, &ctx[kind]),
                    ctx.metadata_support(kind),
                    Detail::Node(node),
                );
            }
        }
    }

    fn instruction(&mut self, inst: &'m Inst) {
        let module = self.module;
        if !inst.flags.is_empty() {
            for (name, support) in inst.flags.unmodelled() {
                self.meet((Construct::Flag, name.as_bytes()), support, Detail::None);
            }
        }
        if !inst.metadata.0.is_empty() {
            self.metadata(&inst.metadata);
        }
        if let Some(call) = inst.call() {
            let callee = module.callee(inst).map(|callee| module.name_of(callee));
            let intrinsic = callee.and_then(|name| intrinsic_name(name));
            let declared =
                module.callee(inst).filter(|&callee| module.is_declaration(callee.into()));
            self.is_played = declared.is_some();
            // `returns_twice` is modelled for `setjmp`, and for no other function.
            if self.has_gap(&call.attrs) && !callee.is_some_and(|name| interpreter::is_setjmp(name))
            {
                // Front ends repeat at each call what is known of a library function.
                let is_known = callee.is_some_and(|name| is_known_to_optimizers(name));
                self.attributes_from(
                    &call.attrs,
                    if is_known { Support::Unmodelled } else { Support::Audited },
                );
            }
            // A bundle is part of the observation, where the call is one.
            let is_observed =
                |attrs: &AttrList| module.ctx.memory_effects(attrs.function) == MemoryEffects::ANY;
            let is_observed = !call.bundles.is_empty()
                && declared.is_some_and(|callee| is_observed(&module.functions[callee].attrs))
                && is_observed(&call.attrs);
            for bundle in &call.bundles {
                let tag = &module.ctx[bundle.tag];
                match intrinsic {
                    Some(b"assume") => self.named(Construct::Bundle, tag),
                    None if is_observed && Construct::Bundle.support(tag) == Support::Played => {}
                    _ => self.meet((Construct::Bundle, tag), Support::Unmodelled, Detail::None),
                }
            }
        }
        for id in inst.operands.iter().filter_map(|operand| operand.as_const()) {
            if !self.clean[id.index()] {
                let before = self.met;
                self.constant(id, 8);
                self.clean[id.index()] = self.met == before;
            }
        }
    }

    fn constant(&mut self, id: ConstId, depth: u32) {
        match &self.module.ctx[id].kind {
            &Constant::Global(global) => self.global(global),
            Constant::Expr(expr) if depth > 0 => {
                if let Op::Gep { inrange: Some(_), .. } = expr.op {
                    self.named(Construct::Flag, b"inrange");
                }
                expr.operands.iter().for_each(|&part| self.constant(part, depth - 1));
            }
            _ => {}
        }
    }

    /// What LLVM says of an intrinsic or a library function is what it knows, and no promise of
    /// the module's.
    fn global(&mut self, global: GlobalId) {
        let module = self.module;
        let name = module.name_of(global);
        (self.owner, self.is_played) = (Some(global), true);
        match (global, intrinsic_name(name)) {
            (GlobalId::Function(_), Some(intrinsic)) => self.named(Construct::Intrinsic, intrinsic),
            (GlobalId::Function(id), None)
                if module.is_declaration(global)
                    && (self.has_gap(&module.functions[id].attrs)
                        || !module.symbol(global).metadata.0.is_empty())
                    && !is_known_to_optimizers(name)
                    && !interpreter::is_setjmp(name) =>
            {
                self.attributes(&module.functions[id].attrs);
                self.metadata(&module.symbol(global).metadata);
            }
            (GlobalId::Variable(_), _) => self.metadata(&module.symbol(global).metadata),
            _ => {}
        }
        self.owner = None;
    }
}
