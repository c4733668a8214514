//! Making up inputs: the calls, and the behaviour of the world around them.
//!
//! An input mostly keeps to the attributes of the source, as any other is discarded. What `fresh` makes
//! of a seed is fixed for each world version, since a measured profile is that of such inputs.

mod environment;
mod memory;
mod numbers;
mod vary;

use interpreter::math;

use crate::input::rng::Rng;
use crate::input::{Call, Datum, Input, Scalar, Sort, WorldBehaviour, WorldVersion};
use crate::pair::constraints::Constraints;
use crate::pair::interface::{Entry, Interface, Role, SOURCE};
use crate::search::dictionary::Dictionary;

pub(crate) use environment::Visible;

/// How far an input strays from what a programmer would pass.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Extremity {
    /// Small numbers and roomy, distinct buffers: the best chance that the source is defined.
    Ordinary,
    /// Boundary values and the modules' constants, with pointers that are still valid.
    Boundary,
    /// Also undef, poison, null, and short or misaligned buffers.
    Hostile,
}

pub(crate) struct Inventor<'a> {
    interface: &'a Interface<'a>,
    pub dictionary: Dictionary,
    pub rng: Rng,
    /// Whether the target has been seen to make a choice.
    pub target_chooses: bool,
    extremity: Extremity,
    world_version: WorldVersion,
}

impl<'a> Inventor<'a> {
    pub fn new(
        interface: &'a Interface<'a>,
        dictionary: Dictionary,
        seed: u64,
        world_version: WorldVersion,
    ) -> Self {
        Self {
            interface,
            dictionary,
            rng: Rng::new(seed),
            target_chooses: false,
            world_version,
            extremity: Extremity::Ordinary,
        }
    }

    /// An input that calls `entry`, and unless it is ordinary perhaps others before or after.
    pub fn fresh(&mut self, entry: &Entry, extremity: Extremity) -> Input {
        self.extremity = extremity;
        let mut input = Input { world_version: self.world_version, ..Input::default() };
        if self.world_version >= WorldVersion::V2 {
            input.environment = self.environment(entry);
        }
        let call = self.call(entry, &mut input);
        input.calls.push(call);
        self.set_globals(&mut input);
        self.set_behaviour(&mut input);
        if extremity > Extremity::Ordinary {
            while input.calls.len() < 4 && self.rng.percent(25) {
                self.add_call(&mut input);
            }
            if self.dictionary.calls_unknown {
                input.errno = self.rng.among([0, 0, 0, 1, math::EDOM, math::ERANGE]);
            }
            if self.is_v2() && extremity == Extremity::Hostile {
                self.harshen_pointers(entry, &mut input);
            }
            input.exits = self.is_v2() && self.interface.has_destructors && self.rng.percent(40);
            if self.target_chooses && self.rng.percent(60) {
                self.set_choices(&mut input);
            }
        }
        input
    }

    fn is_v2(&self) -> bool {
        self.world_version >= WorldVersion::V2
    }

    /// A pointer that can be called: to a callback, or to a function that the module tells from others.
    fn callee(&mut self) -> Datum {
        let shared = self.interface.shared.iter();
        let known: Vec<_> = shared.filter(|global| global.role == Role::Function).collect();
        if self.is_v2() && !known.is_empty() && self.rng.percent(40) {
            return Datum::Global(known[self.rng.below(known.len())].name.clone(), 0);
        }
        Datum::Callback(self.rng.below(2) as u32)
    }

    fn add_call(&mut self, input: &mut Input) {
        let Some(entry) = self.rng.pick(&self.interface.entries) else { return };
        let call = self.call(entry, input);
        input.calls.insert(self.rng.below(input.calls.len() + 1), call);
    }

    fn call(&mut self, entry: &Entry, input: &mut Input) -> Call {
        let module = self.interface.modules[SOURCE];
        let mut args: Vec<Scalar> = Vec::with_capacity(entry.params.len());
        for (index, sorts) in entry.params.iter().enumerate() {
            let constraints =
                Constraints::of(module, [module.functions[entry.source].attrs.param(index)]);
            let called =
                self.dictionary.called_params.binary_search(&(entry.source, index as u32)).is_ok();
            let lanes = module.ctx.lanes(module.functions[entry.source].params[index].ty);
            let count = match (lanes, input.environment.vscale) {
                (Some((least, true)), Some(vscale)) => least as usize * usize::from(vscale.get()),
                _ => sorts.len(),
            };
            for &sort in sorts.iter().cycle().take(count) {
                let twin =
                    self.rng.pick(&args).filter(|twin| twin.sort == sort && !sort.is_pointer());
                let mut scalar = match twin.map(|twin| &twin.value) {
                    _ if called && self.rng.percent(85) => Scalar { sort, value: self.callee() },
                    Some(&Datum::Bits(bits)) if self.rng.percent(12) => {
                        sort.with_bits(self.nudge(sort, bits))
                    }
                    Some(&Datum::Bits(bits)) if self.is_v2() && self.rng.percent(5) => sort
                        .with_bits(
                            sort.format()
                                .map_or(bits.wrapping_neg(), |format| bits ^ format.sign_mask()),
                        ),
                    _ => self.scalar(sort, &constraints, input),
                };
                if self.extremity < Extremity::Hostile {
                    constraints.confine(&mut scalar);
                }
                args.push(scalar);
            }
        }
        let function = &module.functions[entry.source];
        if self.is_v2()
            && module.ctx.signature(function.signature).is_some_and(|signature| signature.variadic)
        {
            let sort = self.rng.pick(&self.dictionary.variadic).copied().unwrap_or(Sort::Int(64));
            for _ in 0..self.rng.among([0, 1, 2, 3, 8, 8]) {
                args.push(self.scalar(sort, &Constraints::default(), input));
            }
        }
        Call { entry: entry.name.clone(), args, program: false }
    }

    fn set_choices(&mut self, input: &mut Input) {
        let choices = (0..1 + self.rng.below(4)).map(|_| {
            let any = self.int(64) as u64;
            self.rng.among([0, 1, 1, u64::MAX, any])
        });
        input.target_choices = choices.collect();
    }

    fn set_behaviour(&mut self, input: &mut Input) {
        let ordinary = self.extremity == Extremity::Ordinary;
        let interposes =
            !self.interface.interposable.is_empty() && !ordinary && self.rng.percent(50);
        let is_watched =
            self.dictionary.calls_unknown || self.dictionary.has_volatile && self.is_v2();
        if !is_watched && (ordinary || self.rng.percent(50)) {
            return;
        }
        let mut sorts = self.dictionary.results.clone();
        sorts.extend(self.rng.pick(&self.dictionary.loads).map(|load| load.1));
        sorts.push(Sort::Int(64));
        let mut answers = Vec::new();
        for sort in sorts {
            for _ in 0..if sort.is_pointer() { 1 } else { 1 + self.rng.below(3) } {
                answers.push(self.scalar(sort, &Constraints::default(), input));
            }
        }
        let mut sometimes = |chance| !ordinary && self.rng.percent(chance);
        input.world = WorldBehaviour {
            answers,
            interposes,
            touches_memory: sometimes(50),
            calls_back: sometimes(30),
            unwinds: sometimes(12),
            halts_after: sometimes(8).then(|| self.rng.below(3) as u32),
            seed: self.rng.word() as u32,
            ..WorldBehaviour::default()
        };
        if self.is_v2() && !ordinary && self.dictionary.calls_unknown {
            input.world.frees = !self.dictionary.has_dereferenceable && self.rng.percent(15);
            input.world.picky = self.rng.percent(15);
        }
    }

    fn scalar(&mut self, sort: Sort, constraints: &Constraints, input: &mut Input) -> Scalar {
        let value = if self.extremity == Extremity::Hostile
            && !constraints.well_defined
            && self.rng.percent(16)
        {
            if self.rng.percent(50) { Datum::Undef } else { Datum::Poison }
        } else if sort.is_pointer() {
            self.pointer(constraints, input)
        } else {
            Datum::Bits(sort.truncate(match sort.format() {
                Some(format) => self.float(format),
                None => self.int(sort.width()) as u128,
            }))
        };
        Scalar { sort, value }
    }
}
