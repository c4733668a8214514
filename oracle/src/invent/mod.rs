//! Making up inputs: the calls, and the conduct of the world around them.

mod memory;
mod numbers;
mod vary;

use interpreter::math;

use crate::demands::Demands;
use crate::dice::Dice;
use crate::hints::Hints;
use crate::input::{Call, Conduct, Datum, Input, Scalar, Sort};
use crate::interface::{Entry, Interface, SOURCE};

/// How far an input strays from what a programmer would pass.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Temper {
    /// Small numbers and roomy, distinct buffers: the best chance that the source is defined.
    Tame,
    /// Boundary values and the modules' constants, with pointers that are still valid.
    Bold,
    /// Also undef, poison, null, and short or misaligned buffers.
    Wild,
}

pub(crate) struct Inventor<'a> {
    interface: &'a Interface<'a>,
    pub hints: Hints,
    pub dice: Dice,
    /// Whether the target has been seen to make a choice.
    pub target_chooses: bool,
    temper: Temper,
}

impl<'a> Inventor<'a> {
    pub fn new(interface: &'a Interface<'a>, hints: Hints, seed: u64) -> Self {
        Self {
            interface,
            hints,
            dice: Dice::new(seed),
            target_chooses: false,
            temper: Temper::Tame,
        }
    }

    /// An input that calls `entry`, and unless it is tame perhaps others before or after.
    pub fn fresh(&mut self, entry: &Entry, temper: Temper) -> Input {
        self.temper = temper;
        let mut input = Input::default();
        let call = self.call(entry, &mut input);
        input.calls.push(call);
        self.set_globals(&mut input);
        self.set_conduct(&mut input);
        if temper > Temper::Tame {
            while input.calls.len() < 4 && self.dice.percent(25) {
                self.add_call(&mut input);
            }
            if self.hints.calls_unknown {
                input.errno = self.dice.among([0, 0, 0, 1, math::EDOM, math::ERANGE]);
            }
            if self.target_chooses && self.dice.percent(60) {
                self.set_choices(&mut input);
            }
        }
        input
    }

    fn add_call(&mut self, input: &mut Input) {
        let Some(entry) = self.dice.pick(&self.interface.entries) else { return };
        let call = self.call(entry, input);
        input.calls.insert(self.dice.below(input.calls.len() + 1), call);
    }

    fn call(&mut self, entry: &Entry, input: &mut Input) -> Call {
        let module = self.interface.modules[SOURCE];
        let mut args: Vec<Scalar> = Vec::with_capacity(entry.params.len());
        for (index, sorts) in entry.params.iter().enumerate() {
            let demands = Demands::of(module, [module.functions[entry.source].attrs.param(index)]);
            let called =
                self.hints.called_params.binary_search(&(entry.source, index as u32)).is_ok();
            for &sort in sorts {
                let twin =
                    self.dice.pick(&args).filter(|twin| twin.sort == sort && !sort.is_pointer());
                let mut scalar = match twin.map(|twin| &twin.value) {
                    _ if called && self.dice.percent(85) => {
                        Scalar { sort, value: Datum::Callback(self.dice.below(2) as u32) }
                    }
                    Some(&Datum::Bits(bits)) if self.dice.percent(12) => {
                        sort.with_bits(self.nudge(sort, bits))
                    }
                    _ => self.scalar(sort, &demands, input),
                };
                if self.temper < Temper::Wild {
                    demands.confine(&mut scalar);
                }
                args.push(scalar);
            }
        }
        Call { entry: entry.name.clone(), args, program: false }
    }

    fn set_choices(&mut self, input: &mut Input) {
        let choices = (0..1 + self.dice.below(4)).map(|_| {
            let any = self.int(64) as u64;
            self.dice.among([0, 1, 1, u64::MAX, any])
        });
        input.target_choices = choices.collect();
    }

    fn set_conduct(&mut self, input: &mut Input) {
        let tame = self.temper == Temper::Tame;
        let interposes = !self.interface.interposable.is_empty() && !tame && self.dice.percent(50);
        if !self.hints.calls_unknown && (tame || self.dice.percent(50)) {
            return;
        }
        let mut sorts = self.hints.results.clone();
        sorts.extend(self.dice.pick(&self.hints.loads).map(|load| load.1));
        sorts.push(Sort::Int(64));
        let mut answers = Vec::new();
        for sort in sorts {
            for _ in 0..if sort.is_pointer() { 1 } else { 1 + self.dice.below(3) } {
                answers.push(self.scalar(sort, &Demands::default(), input));
            }
        }
        let mut sometimes = |chance| !tame && self.dice.percent(chance);
        input.world = Conduct {
            answers,
            interposes,
            touches_memory: sometimes(50),
            calls_back: sometimes(30),
            unwinds: sometimes(12),
            halts_after: sometimes(8).then(|| self.dice.below(3) as u32),
            seed: self.dice.word() as u32,
        };
    }

    fn scalar(&mut self, sort: Sort, demands: &Demands, input: &mut Input) -> Scalar {
        let value = if self.temper == Temper::Wild && !demands.well_defined && self.dice.percent(16)
        {
            if self.dice.percent(50) { Datum::Undef } else { Datum::Poison }
        } else if sort.is_pointer() {
            self.pointer(demands, input)
        } else {
            Datum::Bits(sort.truncate(match sort.format() {
                Some(format) => self.float(format),
                None => self.int(sort.width()) as u128,
            }))
        };
        Scalar { sort, value }
    }
}
