//! Edits that leave the code's shape alone: attributes, flags, metadata, linkage and types.

use ir::{
    Attachments, AttrKind, AttrList, CallingConv, Context, DataLayout, EntityRef, FloatKind, Inst,
    Linkage, Module, Name, Symbol, Type, TypeId,
};

use super::{Picker, definitions};

/// All at once, since its parts refer to each other.
pub(super) fn drop_debug_info(module: &mut Module, picker: &mut Picker<'_>) {
    let Some(units) = module.ctx.find_name("llvm.dbg.cu").filter(|_| picker.pick()) else { return };
    module.named_metadata.retain(|(name, _)| *name != units);
    let assign_id = module.ctx.find_name("DIAssignID");
    for global in module.globals().collect::<Vec<_>>() {
        module.symbol_mut(global).metadata.remove(Name::DBG);
    }
    for id in definitions(module) {
        for inst in module.functions[id].insts.values_mut() {
            inst.debug.clear();
            // The properties of a loop hold its place in the source.
            inst.metadata.0.retain(|&(kind, _)| {
                kind != Name::DBG && kind != Name::LOOP && Some(kind) != assign_id
            });
        }
    }
}

/// These say how an argument is passed, so a call and its callee must agree on them.
const ABI_ATTRIBUTES: [AttrKind; 6] = {
    use AttrKind::*;
    [ByVal, ByRef, StructRet, InAlloca, Preallocated, InReg]
};

/// Each kind goes from all functions and calls at once.
pub(super) fn drop_abi_attributes(module: &mut Module, picker: &mut Picker<'_>) {
    let kinds = picker.picked(ABI_ATTRIBUTES);
    let mut strip =
        |attrs: &mut AttrList| *attrs = attrs.map_sets(|set| module.ctx.without_attrs(set, &kinds));
    for id in module.functions.ids().collect::<Vec<_>>() {
        let function = &mut module.functions[id];
        strip(&mut function.attrs);
        function
            .insts
            .values_mut()
            .filter_map(Inst::call_mut)
            .for_each(|call| strip(&mut call.attrs));
    }
}

impl Picker<'_> {
    fn clear<T: Default + PartialEq>(&mut self, field: &mut T) {
        if *field != T::default() && self.pick() {
            *field = T::default();
        }
    }

    fn attributes(&mut self, ctx: &mut Context, attrs: &mut AttrList) {
        *attrs = attrs.map_sets(|set| {
            let mut kept = ctx[set].to_vec();
            kept.retain(|attr| {
                attr.kind().is_some_and(|kind| ABI_ATTRIBUTES.contains(&kind)) || !self.pick()
            });
            if kept.len() == ctx[set].len() { set } else { ctx.intern_attrs(kept) }
        });
    }

    fn symbol(&mut self, symbol: &mut Symbol) {
        let Symbol { dll_storage, thread_local, section, partition, comdat, .. } = symbol;
        [dll_storage, thread_local, section, partition, comdat]
            .into_iter()
            .for_each(|name| self.clear(name));
        self.clear(&mut symbol.dso_local);
        self.clear(&mut symbol.visibility);
        self.clear(&mut symbol.unnamed_addr);
        self.clear(&mut symbol.align);
        symbol.metadata.0.retain(|_| !self.pick());
    }

    fn instruction(&mut self, ctx: &mut Context, inst: &mut Inst) {
        for bit in (0..u32::BITS).map(|bit| ir::Flags::from_bits_retain(1 << bit)) {
            if inst.flags.contains(bit) && self.pick() {
                inst.flags.remove(bit);
            }
        }
        inst.metadata.0.retain(|_| !self.pick());
        inst.debug.retain(|_| !self.pick());
        let operands = 1 + inst.args().len();
        let Some(call) = inst.call_mut() else { return };
        self.attributes(ctx, &mut call.attrs);
        self.clear(&mut call.tail);
        if !call.bundles.is_empty() && self.pick() {
            call.bundles.clear();
            inst.operands.truncate(operands);
        }
    }
}

/// Everything that only qualifies something else.
pub(super) fn drop_decorations(module: &mut Module, picker: &mut Picker<'_>) {
    picker.clear(&mut module.source_filename);
    picker.clear(&mut module.triple);
    // With a triple, the layout would come back when the text is read.
    if !module.layout.text().is_empty() && picker.pick() {
        (module.triple, module.layout) = (None, DataLayout::default());
    }
    module.asm.retain(|_| !picker.pick());
    module.named_metadata.retain(|_| !picker.pick());
    for global in module.globals().collect::<Vec<_>>() {
        picker.symbol(module.symbol_mut(global));
    }
    for id in module.variables.ids().collect::<Vec<_>>() {
        let variable = &mut module.variables[id];
        picker.clear(&mut variable.attrs);
        picker.clear(&mut variable.externally_initialized);
        variable.clauses.retain(|_| !picker.pick());
    }
    // A convention can only go from both sides of every call at once.
    let has_conventions = module.functions.values().any(|function| function.conv != CallingConv::C);
    let drops_conventions = has_conventions && picker.pick();
    for id in module.functions.ids().collect::<Vec<_>>() {
        let is_intrinsic = module.name_of(id).starts_with(b"llvm.");
        let function = &mut module.functions[id];
        if !is_intrinsic {
            picker.attributes(&mut module.ctx, &mut function.attrs);
        }
        picker.clear(&mut function.gc);
        [&mut function.prefix, &mut function.prologue, &mut function.personality]
            .into_iter()
            .for_each(|data| picker.clear(data));
        for inst in function.inst_ids().collect::<Vec<_>>() {
            picker.instruction(&mut module.ctx, &mut function[inst]);
        }
        if drops_conventions {
            function.conv = CallingConv::C;
            function
                .insts
                .values_mut()
                .filter_map(Inst::call_mut)
                .for_each(|call| call.conv = CallingConv::C);
        }
    }
}

pub(super) fn drop_profile_entries(module: &mut Module, picker: &mut Picker<'_>) {
    for id in definitions(module) {
        let profiles = module.functions[id]
            .instructions()
            .filter_map(|(inst, data)| Some((inst, module.ctx.value_profile(data)?)));
        for (inst, mut profile) in
            profiles.filter(|(_, profile)| profile.entries.len() > 1).collect::<Vec<_>>()
        {
            let before = profile.entries.len();
            profile.entries.retain(|_| !picker.pick());
            if profile.entries.len() < before {
                let metadata: &mut Attachments = &mut module.functions[id][inst].metadata;
                metadata.set(Name::PROF, module.ctx.value_profile_node(&profile));
            }
        }
    }
}

/// Leaves only `internal` and the default.
pub(super) fn plain_linkage(module: &mut Module, picker: &mut Picker<'_>) {
    let is_odd = |&global: &ir::GlobalId| {
        !matches!(module.symbol(global).linkage, Linkage::External | Linkage::Internal)
    };
    for global in picker.picked(module.globals().filter(is_odd)) {
        let symbol = module.symbol_mut(global);
        symbol.linkage =
            if symbol.linkage.is_local() { Linkage::Internal } else { Linkage::External };
    }
}

/// Turns one type of integer into `i32`, or of float into `double`, throughout the module.
///
/// This works on the text, since the reader already knows how to fit constants and the names of
/// intrinsics to their types.
pub(super) fn plain_types(module: &mut Module, picker: &mut Picker<'_>) {
    let text = ir::print(module);
    let is_word_end = |c: char| !c.is_ascii_alphanumeric() && !"_.%@$!\"-".contains(c);
    let words = || {
        text.split_inclusive(is_word_end)
            .map(|piece| piece.split_at(piece.trim_end_matches(is_word_end).len()))
    };
    let odd_types =
        (0..module.ctx.type_count()).map(TypeId::new).filter_map(|ty| match module.ctx[ty] {
            Type::Int(1 | 8 | 32) | Type::Float(FloatKind::Double) => None,
            Type::Int(_) => Some((ir::print_type(&module.ctx, ty), "i32")),
            Type::Float(kind) => Some((kind.keyword().to_owned(), "double")),
            _ => None,
        });
    let picked = picker.picked(odd_types.filter(|(odd, _)| words().any(|(word, _)| word == odd)));
    if picked.is_empty() {
        return;
    }
    let plain = |word: &str| picked.iter().find(|(odd, _)| odd == word).map(|&(_, plain)| plain);
    let rewritten: String =
        words().flat_map(|(word, end)| [plain(word).unwrap_or(word), end]).collect();
    if let Some(read) = ir::read(rewritten.as_bytes()).ok().filter(|read| ir::verify(read).is_ok())
    {
        *module = read;
    }
}
