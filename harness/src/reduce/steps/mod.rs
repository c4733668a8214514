//! The kinds of edit. Each walks a module in a fixed order, asks its [`Picker`] at every place
//! where it could act, and acts where the answer is yes.
//!
//! An edit may leave uses of what it removed, and phis with entries too many: `tidy` mends those.
//! It need not keep the module valid or make it smaller, as the driver checks both.

mod blocks;
mod details;
mod functions;
mod globals;
mod instructions;
mod slice;

use std::ops::Range;

use ir::{ConstId, Context, FuncId, Function, Module, SecondaryMap, TypeId, Value};

use super::run::Detail::{self, Edges, Values};
use super::run::Run;

pub(super) struct Step {
    pub(super) edit: fn(&mut Module, &mut Picker<'_>),
    /// What the step needs to know of the run on the witness.
    pub(super) needs: Option<Detail>,
    /// Whether what the edit leaves without a use goes with it.
    pub(super) sweeps: bool,
}

const fn plain(edit: fn(&mut Module, &mut Picker<'_>)) -> Step {
    Step { edit, needs: None, sweeps: true }
}

const fn guided(detail: Detail, edit: fn(&mut Module, &mut Picker<'_>)) -> Step {
    Step { edit, needs: Some(detail), sweeps: true }
}

/// For faults that lie in code which nothing needs, as crashes often do.
const fn unswept(edit: fn(&mut Module, &mut Picker<'_>)) -> Step {
    Step { edit, needs: None, sweeps: false }
}

/// In levels from coarse to fine. After any success at a level, reduction starts over at the first.
pub(super) const STEPS: &[&[Step]] = &[
    &[
        guided(Edges, globals::drop_all_but_what_ran),
        plain(details::drop_debug_info),
        guided(Edges, slice::keep_what_the_difference_needs),
        plain(instructions::drop_calls_of_definitions),
        plain(globals::drop_unused),
        guided(Edges, blocks::drop_edges_not_taken),
        plain(functions::promote_to_entry),
        plain(functions::empty_bodies),
        guided(Values, instructions::drop_effects),
        plain(blocks::merge),
    ],
    &[
        guided(Values, instructions::replace_by_observed),
        plain(blocks::follow_first),
        plain(blocks::follow_last),
        plain(instructions::drop_dead),
        plain(instructions::forward_first),
        plain(instructions::forward_last),
        plain(instructions::replace_by_parameter),
        plain(blocks::drop_unreachable),
        plain(blocks::merge),
    ],
    &[
        plain(blocks::return_early),
        plain(blocks::skip_empty),
        plain(blocks::drop_cases),
        plain(functions::inline),
        plain(instructions::join_casts),
        plain(functions::return_operand),
        plain(functions::return_value),
        plain(functions::drop_results),
        guided(Values, functions::drop_parameters),
        plain(functions::drop_bodies),
        plain(globals::resolve_aliases),
        plain(instructions::replace_by_zero),
        plain(instructions::replace_by_one),
        plain(instructions::unfold_by_parameter),
    ],
    &[
        plain(details::drop_decorations),
        plain(details::drop_abi_attributes),
        plain(details::drop_profile_entries),
        plain(details::plain_linkage),
        plain(instructions::drop_variadic_arguments),
        plain(instructions::strip_expressions),
        plain(instructions::zero_operands),
        plain(globals::zero_initializers),
        plain(globals::plain_contents),
        plain(details::plain_types),
    ],
    &[
        unswept(instructions::drop_effects),
        unswept(instructions::replace_by_zero),
        unswept(blocks::follow_first),
        unswept(blocks::follow_last),
        unswept(functions::drop_results),
    ],
];

/// Picks one stretch of a step's places, and counts them all.
pub(super) struct Picker<'a> {
    stretch: Range<usize>,
    next: usize,
    run: Option<&'a Run>,
}

impl<'a> Picker<'a> {
    pub(super) fn new(stretch: Range<usize>, run: Option<&'a Run>) -> Self {
        Self { stretch, next: 0, run }
    }

    pub(super) fn places(&self) -> usize {
        self.next
    }

    fn pick(&mut self) -> bool {
        self.next += 1;
        self.stretch.contains(&(self.next - 1))
    }

    fn picked<T>(&mut self, places: impl IntoIterator<Item = T>) -> Vec<T> {
        places.into_iter().filter(|_| self.pick()).collect()
    }

    /// `None` unless the step is guided and the fault has a witness.
    fn run(&self) -> Option<&'a Run> {
        self.run.filter(|run| !run.is_empty())
    }

    /// What a value was on the witness, or else zero.
    fn observed(&self, ctx: &mut Context, function: FuncId, value: Value, ty: TypeId) -> ConstId {
        self.run().and_then(|run| run.value(function, value)).unwrap_or_else(|| ctx.zero(ty))
    }
}

fn definitions(module: &Module) -> Vec<FuncId> {
    module
        .functions
        .iter()
        .filter(|(_, function)| !function.is_declaration())
        .map(|(id, _)| id)
        .collect()
}

/// Removes instructions, and gives each one's uses another value, which may itself be replaced.
fn replace(function: &mut Function, replacements: impl IntoIterator<Item = (ir::InstId, Value)>) {
    let mut map = SecondaryMap::<ir::InstId, Option<Value>>::new();
    let resolve = |map: &mut SecondaryMap<_, Option<Value>>, start: Value| {
        let mut end = start;
        while let Some(next) = end.as_inst().and_then(|inst| map[inst]) {
            end = next;
        }
        // Shortening the chain keeps a long one linear.
        let mut link = start;
        while let Some(inst) = link.as_inst().filter(|_| link != end) {
            link = map[inst].replace(end).unwrap_or(end);
        }
        end
    };
    for (inst, value) in replacements {
        // Phis can lead back to themselves.
        if resolve(&mut map, value) != inst.into() {
            map[inst] = Some(value);
        }
    }
    function.map_values(|value| resolve(&mut map, value));
    super::tidy::retain(function, |inst| map[inst].is_none());
}

/// Leaves a definition nothing but a plain return.
fn empty_body(module: &mut Module, id: FuncId) {
    let function = &mut module.functions[id];
    function.layout.clear();
    let entry = function.append_block(None);
    function.append(entry, plain_return(&mut module.ctx, function.result));
}

/// `ret` with a zero, if the function has a result.
fn plain_return(ctx: &mut Context, result: TypeId) -> ir::Inst {
    ir::Inst::new(
        ir::Op::Ret,
        TypeId::VOID,
        (result != TypeId::VOID).then(|| ctx.zero(result).into()),
    )
}
