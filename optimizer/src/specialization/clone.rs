//! Makes the copy of a function.

use ir::{CallingConv, ConstId, FuncId, Linkage, Module, Name, Symbol, Value};

use super::{debug_info, faults};
use crate::attributes::release_parameter;
use crate::report::Run;
use crate::types::is_address;

/// Adds an internal copy of `original` in which each listed parameter is replaced by its constant.
/// The copy keeps the original's type, so calls keep their arguments and `musttail` stays valid.
pub(super) fn specialize(
    module: &mut Module,
    original: FuncId,
    constants: &[(u32, ConstId)],
    number: u64,
    run: Run,
) -> FuncId {
    let mut clone = module.functions[original].clone();
    let mut replacements = vec![None; clone.params.len()];
    constants
        .iter()
        .for_each(|&(param, constant)| replacements[param as usize] = Some(Value::Const(constant)));
    clone.map_values(|value| {
        if let Value::Arg(param) = value {
            replacements[param as usize].unwrap_or(value)
        } else {
            value
        }
    });

    let name = module.fresh_name(
        [module.name_of(original), format!(".specialized.{number}").as_bytes()].concat(),
    );
    let Symbol { address_space, section, partition, align, mut metadata, pos, .. } = clone.symbol;
    // The clone's entry count grows as calls are sent to it.
    metadata.remove(Name::PROF);
    clone.symbol = Symbol {
        address_space,
        section,
        partition,
        align,
        metadata,
        pos,
        ..Symbol::new(name, Linkage::Internal)
    };
    if run.planted(&faults::CLONE_LOSES_CONVENTION) {
        clone.conv = CallingConv::C;
    }
    for &(param, constant) in constants {
        if is_address(&module.ctx, module.ctx[constant].ty)
            && !run.planted(&faults::CLONE_KEEPS_ARGMEM)
        {
            release_parameter(&mut module.ctx, &mut clone.attrs, param as usize);
        }
    }
    debug_info::give_own_scopes(&mut module.ctx, &mut clone);
    let id = module.add_function(clone);
    if run.planted(&faults::RECURSION_STAYS_IN_CLONE) {
        let (from, to) = (module.address_of(original).into(), module.address_of(id).into());
        module.functions[id].map_values(|value| if value == from { to } else { value });
    }
    id
}
