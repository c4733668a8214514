//! Mutation of existing modules.
//!
//! Every mutation keeps a valid module valid. It need not keep its meaning, nor keep it defined: the
//! mutant is a new source, and the oracle discards the inputs on which that is undefined.

mod attributes;
mod calls;
mod expressions;
mod instructions;
mod isolate;
mod splice;
mod symbols;

use arbitrary::Unstructured;
use ir::{AttrsId, BlockId, ConstId, Context, FuncId, Inst, InstId, Module, Type, TypeId};

pub use self::isolate::isolate;
pub use self::splice::splice;
use crate::rng::Rng;
use crate::{Config, numbers};

/// Changes one thing. `None` means that the module has no place for it, and is unchanged.
type Mutation = fn(&mut Mutator) -> Option<()>;

/// The first [`LOCAL`] of them change only what one function computes.
const MUTATIONS: &[(u32, Mutation)] = &[
    (10, |m| m.operand()),
    (2, |m| m.switch_case()),
    (5, |m| m.operation()),
    (5, |m| m.flags()),
    (6, |m| m.relate_constant()),
    (3, |m| m.constant_throughout()),
    (2, |m| m.lane()),
    (3, |m| m.rewire()),
    (2, |m| m.swap_operands()),
    (3, |m| m.interpose()),
    (2, |m| m.initializer()),
    (4, |m| m.linkage()),
    (3, |m| m.function_attribute()),
    (4, |m| m.value_attribute()),
    (3, |m| m.repeat_call()),
    (2, |m| m.redirect_call()),
    (2, |m| m.ignore_result()),
    (2, |m| m.add_caller()),
    (1, |m| m.entry_count()),
    (1, |m| m.branch_weights()),
    (3, |m| m.size_profile()),
];

const LOCAL: usize = 10;

/// How often to draw for a mutation that fits before giving up.
const ATTEMPTS: usize = 16;

/// Changes up to four things in a valid module, which stays valid: constants, operations, flags,
/// attributes, linkage, call sites and profiles. With no input left it changes nothing.
pub fn mutate(module: &mut Module, input: &mut Unstructured) {
    mutate_for(module, input, Config::default().llvm);
}

/// As [`mutate`], but adds nothing that release `llvm` cannot express.
pub fn mutate_for(module: &mut Module, input: &mut Unstructured, llvm: u8) {
    for _ in 0..input.int_in_range(1..=4).unwrap_or(1) {
        if input.is_empty() {
            return;
        }
        let mut mutator = Mutator {
            module,
            rng: Rng::new(input.arbitrary::<u32>().unwrap_or(0).into()),
            llvm,
            only: None,
        };
        (0..ATTEMPTS).find_map(|_| mutator.rng.weighted(MUTATIONS)(&mut mutator));
    }
}

/// Changes one or two things in what this function computes.
pub fn mutate_function(module: &mut Module, function: FuncId, seed: u64, llvm: u8) {
    let mut mutator = Mutator { module, rng: Rng::new(seed), llvm, only: Some(function) };
    for _ in 0..mutator.rng.between(1, 2) {
        (0..ATTEMPTS).find_map(|_| mutator.rng.weighted(&MUTATIONS[..LOCAL])(&mut mutator));
    }
}

struct Mutator<'a> {
    module: &'a mut Module,
    rng: Rng,
    llvm: u8,
    /// The one function to change, if not any.
    only: Option<FuncId>,
}

/// Where an instruction is.
#[derive(Clone, Copy)]
struct Site {
    function: FuncId,
    block: BlockId,
    index: usize,
    inst: InstId,
}

impl Mutator<'_> {
    fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        (!items.is_empty()).then(|| self.rng.pick(items))
    }

    fn definition(&mut self) -> Option<FuncId> {
        let functions =
            self.module.functions.iter().filter(|(_, function)| !function.is_declaration());
        let ids: Vec<_> = functions.map(|(id, _)| id).collect();
        self.pick(&ids)
    }

    /// One of the module's instructions that are `wanted`.
    fn site(&mut self, wanted: impl Fn(&Module, &Inst) -> bool) -> Option<Site> {
        let mut sites = Vec::new();
        for (function, body) in self
            .module
            .functions
            .iter()
            .filter(|entry| self.only.is_none_or(|only| only == entry.0))
        {
            for &block in &body.layout {
                let insts = body[block]
                    .insts
                    .iter()
                    .enumerate()
                    .filter(|&(_, &inst)| wanted(self.module, &body[inst]));
                sites.extend(insts.map(|(index, &inst)| Site { function, block, index, inst }));
            }
        }
        self.pick(&sites)
    }

    fn inst(&self, site: Site) -> &Inst {
        &self.module.functions[site.function][site.inst]
    }

    fn inst_mut(&mut self, site: Site) -> &mut Inst {
        &mut self.module.functions[site.function][site.inst]
    }

    /// A constant of a scalar integer or float type, often next to `old`.
    fn number(&mut self, ty: TypeId, old: Option<ConstId>) -> Option<ConstId> {
        let ctx = &mut self.module.ctx;
        match ctx[ty] {
            Type::Int(width) => {
                let number =
                    match old.and_then(|old| ctx.as_signed(old)).filter(|_| self.rng.chance(45)) {
                        Some(old) => self.rng.pick(&[
                            old.wrapping_add(1),
                            old.wrapping_sub(1),
                            old.wrapping_neg(),
                            old << 1,
                        ]),
                        None => (numbers::integer(&mut self.rng, width) as i64).into(),
                    };
                Some(ctx.signed_int(ty, number))
            }
            Type::Float(kind) => {
                let (number, step) = (numbers::float(&mut self.rng), self.rng.pick(&[0, 0, 1, -1]));
                Some(ctx.float_bits(ty, numbers::float_bits(kind, number, step)))
            }
            _ => None,
        }
    }
}

fn is_reserved(module: &Module, global: impl Into<ir::GlobalId>) -> bool {
    module.name_of(global).starts_with(b"llvm.")
}

/// Whether the verifier has rules about what is passed for a parameter with these attributes.
fn restricts_argument(ctx: &Context, set: AttrsId) -> bool {
    use ir::AttrKind::{InAlloca, Preallocated, SwiftError};
    [InAlloca, Preallocated, SwiftError].iter().any(|&kind| ctx.has_attr(set, kind))
}

/// Whether the call is to an ordinary function, about whose operands and place the verifier has no rules.
fn is_plain_call(module: &Module, inst: &Inst) -> bool {
    let (Some(call), Some(callee)) = (inst.call(), module.callee(inst)) else { return false };
    let mut sets = call.attrs.params().iter().chain(module.functions[callee].attrs.params());
    !is_reserved(module, callee)
        && !inst.is_musttail()
        && call.bundles.is_empty()
        && !sets.any(|&set| restricts_argument(&module.ctx, set))
}

/// Whether it calls one of the operations whose third argument is a length that can be profiled.
fn is_memop(module: &Module, inst: &Inst) -> bool {
    module.callee(inst).is_some_and(|callee| {
        ["llvm.memcpy", "llvm.memmove", "llvm.memset"]
            .iter()
            .any(|name| module.is_intrinsic(callee, name))
            || matches!(&**module.name_of(callee), b"memcmp" | b"bcmp") && inst.args().len() == 3
    })
}
