//! Refinement of one entry, as a formula.
//!
//! Each call of an unknown function that the source makes while it is defined, the target makes too,
//! with arguments and memory that refine the source's. If the source is defined to its end, so is
//! the target, and it ends in the same way.

use indexmap::IndexSet;
use ir::{FuncId, Module};

use crate::globals::Placements;
use crate::run::{Event, Gap, Point, Run, Signature, Strategy, builtin_bans, convention};
use crate::term::Term;
use crate::value::{Encoded, Kind, Lane, kinds};
use crate::world::{Given, World};
use crate::{SOURCE, TARGET};

pub(crate) struct Formula<'a> {
    /// The target does what the source does, and neither reaches a gap.
    pub holds: Term<'a>,
    pub source_undefined: Term<'a>,
    pub gaps: Vec<(Gap, Term<'a>)>,
    /// Terms of the source and of the target that play the same part, as a hint for choices.
    pub pairs: Vec<[Term<'a>; 2]>,
    pub args: Vec<(Kind, Given<'a>)>,
    /// Either module calls an unknown function.
    pub has_calls: bool,
}

struct Comparison<'a> {
    runs: [Run<'a>; 2],
    pairs: Vec<[Term<'a>; 2]>,
    /// Differences that lose the proof, though they may be no fault.
    doubts: Vec<(Gap, Term<'a>)>,
}

pub(crate) fn formula<'a>(
    modules: [&'a Module; 2],
    entries: [FuncId; 2],
    placements: &[Placements; 2],
    world: World<'a>,
    strategy: Strategy,
) -> Encoded<Formula<'a>> {
    let terms = world.terms;
    let interface = |side: usize| {
        let (module, function) = (modules[side], &modules[side].functions[entries[side]]);
        let types = function.params.iter().map(|param| param.ty).chain([function.result]);
        let form = (
            ir::print_type(&module.ctx, function.signature),
            Signature::of(module, entries[side]).abi()?,
            convention(module, function.conv),
            builtin_bans(module, &module.ctx[function.attrs.function]),
            Vec::from_iter(module.asm.iter().map(|&line| &module.ctx[line])),
            (module.layout.is_big_endian(), module.layout.pointer_bits(0)),
        );
        Encoded::Ok((types.map(|ty| kinds(module, ty)).collect::<Encoded<Vec<_>>>()?, form))
    };
    let (mut params, form) = interface(SOURCE)?;
    if (params.clone(), form) != interface(TARGET)? {
        return Err("a change of an entry's type, ABI or `nobuiltin`, of the data layout or of module assembly".into());
    }
    let results = params.pop().expect("the result comes last");

    let known = Signature::of(modules[SOURCE], entries[SOURCE]);
    let args = Vec::from_iter(params.iter().enumerate().map(|(index, kinds)| {
        let lanes = kinds.iter().enumerate().map(|(lane, &kind)| {
            let name = format!("arg{index}.{lane}");
            (kind, world.scalar(&name, &[], kind, known.is_noundef(index)), name)
        });
        Vec::from_iter(lanes)
    }));
    let mut runs = [SOURCE, TARGET]
        .map(|side| Run::new(modules[side], side, world, strategy, &placements[side]));
    let mut enter = |side: usize| {
        runs[side].place_others(&placements[1 - side]);
        runs[side].slots = runs[TARGET].slots.clone();
        let choose = runs[side].chooser();
        let args = args
            .iter()
            .map(|lanes| lanes.iter().map(|lane| lane.1.seen_by(choose, &lane.2)).collect());
        runs[side].enter(entries[side], args.collect(), &known, true)
    };
    let (new, old) = (enter(TARGET)?, enter(SOURCE)?);

    if runs[SOURCE].exposes && runs[TARGET].takes_address {
        return Err("whether a `ptrtoaddr` stands for what exposes a pointer in the source".into());
    }

    let events = runs.each_mut().map(|run| std::mem::take(&mut run.events));
    let mut comparison = Comparison { runs, pairs: Vec::new(), doubts: Vec::new() };
    let mut same_calls = terms.bool(true);
    for old in &events[SOURCE] {
        let mut matched = terms.bool(false);
        for new in &events[TARGET] {
            matched |= comparison.same_call(old, new)?;
        }
        same_calls &= old.point.path.implies(matched);
    }
    let mut same_ending = terms.bool(true);
    if !old.point.path.is_false() {
        let mut returns = meet(old.point, new.point);
        if !returns.is_false() {
            returns &= comparison.values(&old.value, &new.value, &results)
                & comparison.memory([old.point, new.point])?;
        }
        same_ending = old.point.path.implies(returns);
    }
    let Comparison { runs: [source, target], mut pairs, doubts } = comparison;
    for &old in &source.hangs {
        same_ending &= old.path.implies(terms.any(target.hangs.iter().map(|&new| meet(old, new))));
    }
    pairs.push([source.undefined, target.undefined]);

    Ok(Formula {
        holds: same_calls
            & !source.gap()
            & (source.undefined | !target.undefined & !target.gap() & same_ending),
        source_undefined: source.undefined & !source.gap(),
        gaps: source.gaps.clone().into_iter().chain(target.gaps.clone()).chain(doubts).collect(),
        pairs,
        has_calls: events.iter().any(|events| !events.is_empty()),
        args: args.into_iter().flatten().map(|lane| (lane.0, lane.1)).collect(),
    })
}

/// The target reaches its point after as many calls as the source.
fn meet<'a>(old: Point<'a>, new: Point<'a>) -> Term<'a> {
    new.path & old.calls.equals(new.calls)
}

impl<'a> Comparison<'a> {
    fn same_call(&mut self, old: &Event<'a>, new: &Event<'a>) -> Encoded<Term<'a>> {
        let terms = old.point.path.terms;
        let is_comparable = (&old.form, &old.kinds) == (&new.form, &new.kinds)
            && new.promises.iter().all(|promise| old.promises.contains(promise));
        let mut same = terms.bool(is_comparable) & meet(old.point, new.point);
        let other_callee = old.values[0].object.equals(new.values[0].object).is_false();
        if same.is_false() || other_callee {
            return Ok(terms.bool(false));
        }
        for (id, alive) in &old.slots {
            let twin = new.slots.iter().find(|slot| slot.0 == *id);
            same &= alive.implies(twin.map_or(terms.bool(false), |slot| slot.1));
        }
        same &= self.values(&old.values, &new.values, &old.kinds);
        Ok(if old.sees_memory { same & self.memory([old.point, new.point])? } else { same })
    }

    fn values(&mut self, old: &[Lane<'a>], new: &[Lane<'a>], kinds: &[Kind]) -> Term<'a> {
        let terms = self.runs[SOURCE].world.terms;
        terms.all(old.iter().zip(new).zip(kinds).map(|((&old, &new), kind)| {
            let mut same = old.bits.equals(new.bits) & old.object.equals(new.object);
            if kind.is_pointer() {
                // Null and undef give no access, so any pointer with the address will do.
                let is_bare = old.object.is(0) & (old.bits.is(0) | old.settle().0);
                same |= is_bare & old.bits.equals(self.runs[TARGET].address(new));
                let loses_access = !new.tag.is(0) & !new.bits.is(0) & old.tag.is(0);
                self.doubt(
                    same & loses_access & !old.poison,
                    "an offset from null for an integer address",
                );
                same &= !loses_access;
            }
            self.refines(old, new, same)
        }))
    }

    fn doubt(&mut self, condition: Term<'a>, what: &str) {
        self.doubts.extend((!condition.is_false()).then(|| (what.into(), condition)));
    }

    fn refines(&mut self, old: Lane<'a>, new: Lane<'a>, same: Term<'a>) -> Term<'a> {
        self.pairs.extend([[old.bits, new.bits], [old.poison, new.poison]]);
        old.poison | !new.poison & same
    }

    /// Shared memory can differ only where one of the modules has written it.
    fn memory(&mut self, points: [Point<'a>; 2]) -> Encoded<Term<'a>> {
        let places: IndexSet<_> = [SOURCE, TARGET]
            .into_iter()
            .flat_map(|side| self.runs[side].written(points[side]))
            .collect();
        let mut same = points[SOURCE].path.terms.bool(true);
        for place in places {
            let counts = place.condition & !self.runs[SOURCE].is_private(place.object);
            if counts.is_false() {
                continue;
            }
            let mut read = |side: usize| {
                self.runs[side].byte(
                    place.object,
                    place.offset,
                    points[side].writes,
                    points[side].path,
                )
            };
            let (old, new) = (read(SOURCE)?, read(TARGET)?);
            // A number may be read back as a pointer, so it must not become one to another object.
            let is_harmless = old.tag.equals(new.origin())
                | !self.runs[TARGET].has_written(place, points[TARGET]);
            let (same_bits, same_object) =
                (old.bits.equals(new.bits), old.object.equals(new.object));
            let gains_object = same_bits & old.object.is(0) & !same_object;
            self.doubt(
                counts & gains_object & !is_harmless & !old.poison,
                "a pointer that is stored for a number",
            );
            let equal = same_bits & same_object | gains_object & is_harmless;
            same &= counts.implies(self.refines(old, new, equal));
        }
        Ok(same)
    }
}
