//! Makes the copy of a function.

use ir::{CallingConv, ConstId, Context, FuncId, Linkage, Module, Name, Symbol, Value};

use super::signature::{Binding, Signature};
use super::{debug_info, faults};
use crate::ipsccp::widen_argument_memory;
use crate::report::Run;

fn is_address(ctx: &Context, constant: ConstId) -> bool {
    ctx.is_pointer(ctx.scalar_type(ctx[constant].ty))
}

/// Whether the clone names memory that the original reaches through an argument.
pub(super) fn binds_pointer(ctx: &Context, signature: &Signature) -> bool {
    signature.bindings.iter().any(|&(_, binding)| match binding {
        Binding::Constant(constant) => is_address(ctx, constant),
        Binding::Slot(_) => true,
        Binding::Range(_) => false,
    })
}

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
    // The original's entry count covers calls that the clone does not get.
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
    if constants.iter().any(|&(_, constant)| is_address(&module.ctx, constant))
        && !run.planted(&faults::CLONE_KEEPS_ARGMEM)
    {
        widen_argument_memory(&mut module.ctx, &mut clone.attrs);
    }
    debug_info::give_own_scopes(&mut module.ctx, &mut clone);
    let id = module.add_function(clone);
    if run.planted(&faults::RECURSION_STAYS_IN_CLONE) {
        let (from, to) = (module.address_of(original).into(), module.address_of(id).into());
        module.functions[id].map_values(|value| if value == from { to } else { value });
    }
    id
}
