//! Names that depend only on a module's shape, so that equal results have equal text.

use ir::{GlobalId, Module, TypeId};

/// Declarations, `main` and LLVM's own globals keep their names, which carry their meaning.
pub(super) fn canonical(module: &Module, renames_globals: bool) -> Module {
    let mut module = module.clone();
    let is_free = |&global: &GlobalId| {
        let name = module.name_of(global);
        renames_globals
            && !module.is_declaration(global)
            && name != "main"
            && !name.starts_with(b"llvm.")
    };
    let renamed: Vec<GlobalId> = module.globals().filter(is_free).collect();
    renamed.iter().for_each(|&global| module.rename(global, None));
    let (mut functions, mut others) = (0.., 0..);
    for global in renamed {
        let (letter, numbers) = if let GlobalId::Function(_) = global {
            ('f', &mut functions)
        } else {
            ('g', &mut others)
        };
        let name = numbers
            .map(|number| format!("{letter}{number}"))
            .find(|name| module.find_global(name).is_none());
        let name = name.map(|name| module.ctx.intern_name(name));
        module.rename(global, name);
    }

    for id in module.functions.ids().collect::<Vec<_>>() {
        let function = &mut module.functions[id];
        let mut name =
            |stem: &str, number: usize| Some(module.ctx.intern_name(format!("{stem}{number}")));
        function
            .params
            .iter_mut()
            .enumerate()
            .for_each(|(number, param)| param.name = name("a", number));
        for (number, &block) in function.layout.iter().enumerate() {
            function.blocks[block].name = name("b", number);
        }
        let results: Vec<_> =
            function.inst_ids().filter(|&inst| function[inst].ty != TypeId::VOID).collect();
        results
            .into_iter()
            .enumerate()
            .for_each(|(number, inst)| function[inst].name = name("v", number));
    }
    ir::compact(&module)
}
