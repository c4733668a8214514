//! Making up inputs, and varying those that went somewhere new.

use interpreter::math::{self, Format};
use ir::TypeId;

use crate::dice::Dice;
use crate::hints::{Constants, Hints, member_offset};
use crate::input::{Buffer, Call, Conduct, Contents, Datum, Fill, Input, Scalar, Sort};
use crate::interface::{Entry, Interface, Role, SOURCE, Shared};
use crate::probe::Comparison;
use crate::sort::Demands;
use crate::stage::{LARGEST_BUFFER, MOST_BUFFERS};

/// Buffers past this many hold no pointers to new ones, which bounds linked structures.
const LINKED_BUFFERS: usize = 8;
/// The most globals that one input sets, and the most scalars in one object.
const MOST_GLOBALS: usize = 12;
const MOST_CELLS: u64 = 16;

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
    pub interface: &'a Interface<'a>,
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

    /// Changes a little. `comparisons` are some that the modules made on `input`.
    pub fn vary(&mut self, input: &mut Input, comparisons: &[Comparison]) {
        self.temper = if self.dice.percent(25) { Temper::Wild } else { Temper::Bold };
        if let Some(&comparison) = self.dice.pick(comparisons)
            && self.dice.percent(60)
            && self.steer(input, comparison)
        {
            return;
        }
        match self.dice.below(16) {
            0 | 1 if input.calls.len() < 6 => self.add_call(input),
            2 if self.hints.calls_unknown => self.set_conduct(input),
            3 => self.set_globals(input),
            4 | 5 if self.target_chooses => self.set_choices(input),
            _ => {
                for _ in 0..self.dice.among([1, 1, 1, 2, 3]) {
                    self.vary_scalar(input);
                }
            }
        }
    }

    fn vary_scalar(&mut self, input: &mut Input) {
        // Arguments come first, and matter more than any one cell of memory.
        let arguments = input.calls.iter().map(|call| call.args.len()).sum();
        let limit = if arguments > 0 && self.dice.percent(60) {
            arguments
        } else {
            input.scalars_mut().count()
        };
        let index = self.dice.below(limit);
        let Some(old) = input.scalars_mut().nth(index).cloned() else { return };
        let new = match (&old.value, old.sort) {
            (&Datum::Bits(bits), Sort::Int(width)) if self.dice.percent(30) => {
                let flipped = bits ^ (1 << self.dice.below(width.min(128) as usize));
                old.sort.with_bits(self.dice.among([
                    flipped,
                    bits.wrapping_add(1),
                    bits.wrapping_sub(1),
                    bits.wrapping_neg(),
                ]))
            }
            _ => self.scalar(old.sort, &Demands::default(), input),
        };
        if let Some(slot) = input.scalars_mut().nth(index) {
            *slot = new;
        }
    }

    /// Tries to bring one side of a comparison to the other, or next to it: by replacing a scalar
    /// that seems to be that side, else by moving some scalar by the difference.
    fn steer(&mut self, input: &mut Input, Comparison { sort, left, right }: Comparison) -> bool {
        let (from, to) = if self.dice.percent(80) { (left, right) } else { (right, left) };
        let to = self.nudge(sort, to);
        let as_sort = |bits: u128, other: Sort| match (sort.format(), other.format()) {
            (Some(format), Some(wanted)) => math::convert(format, wanted, bits),
            (Some(format), None) => other.truncate(format.to_f64(bits) as i128 as u128),
            (None, _) => other.truncate(sort.sign_extend(bits) as u128),
        };
        let fits = |scalar: &Scalar| {
            !scalar.sort.is_pointer() && (sort.format().is_some() || scalar.sort.format().is_none())
        };
        let mut scalars: Vec<_> = input.scalars_mut().filter(|scalar| fits(scalar)).collect();
        let copies: Vec<_> = (0..scalars.len())
            .filter(|&at| scalars[at].value == Datum::Bits(as_sort(from, scalars[at].sort)))
            .collect();
        if let Some(&at) = self.dice.pick(&copies) {
            scalars[at].value = Datum::Bits(as_sort(to, scalars[at].sort));
            return true;
        }
        let limit = self.dice.among([3, usize::MAX]).min(scalars.len());
        let Some(Scalar { sort: own, value: Datum::Bits(bits) }) =
            scalars.get_mut(self.dice.below(limit))
        else {
            return false;
        };
        let (from, to) = (as_sort(from, *own), as_sort(to, *own));
        *bits = match own.format() {
            Some(format) => math::add(format, *bits, math::sub(format, to, from)),
            None => {
                let distance = to.wrapping_sub(from);
                own.truncate(self.dice.among([
                    bits.wrapping_add(distance),
                    bits.wrapping_add(distance),
                    bits.wrapping_sub(distance),
                    *bits ^ from ^ to,
                ]))
            }
        };
        true
    }

    /// `bits`, or one of its two neighbours.
    fn nudge(&mut self, sort: Sort, bits: u128) -> u128 {
        match (self.dice.below(4), sort.format()) {
            (0, Some(format)) => format.next_up(bits),
            (1, Some(format)) => format.next_down(bits),
            (0, None) => sort.truncate(bits.wrapping_add(1)),
            (1, None) => sort.truncate(bits.wrapping_sub(1)),
            _ => bits,
        }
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
            touches_memory: sometimes(50) && !self.hints.invariant,
            calls_back: sometimes(30),
            unwinds: sometimes(12),
            halts_after: sometimes(8).then(|| self.dice.below(3) as u32),
            seed: self.dice.word() as u32,
        };
    }

    fn set_globals(&mut self, input: &mut Input) {
        let shared = &self.interface.shared;
        let settled = self.temper == Temper::Tame || self.interface.has_constructors;
        input.globals.clear();
        let first = self.dice.below(shared.len());
        for global in shared[first..].iter().chain(&shared[..first]).take(MOST_GLOBALS) {
            if global.role == Role::Foreign
                || (global.role == Role::Mutable && !settled && self.dice.percent(50))
            {
                let contents = self.global_contents(global, input);
                input.globals.push((global.name.clone(), contents));
            }
        }
    }

    fn global_contents(&mut self, global: &Shared, input: &mut Input) -> Contents {
        let module = self.interface.modules[global.side];
        let mut contents = Contents::default();
        let mut budget = 2 * MOST_CELLS;
        let mut pending: Vec<(u64, TypeId)> = vec![(0, global.ty)];
        while let Some((offset, ty)) = pending.pop() {
            if let Some(count) = module.ctx.element_count(ty) {
                let element = module.ctx.element_type(ty, 0);
                if count > 8 && (element == Some(TypeId::I8) || count > MOST_CELLS) {
                    contents.fill = self.fill();
                }
                let count =
                    count.min(if element == Some(TypeId::I8) { 4 } else { MOST_CELLS }).min(budget);
                budget -= count;
                let member = |index| {
                    Some((
                        offset.checked_add(member_offset(module, ty, index)?)?,
                        module.ctx.element_type(ty, index)?,
                    ))
                };
                pending.extend((0..count).filter_map(member));
            } else if let (Some(sort), Ok(offset)) =
                (Sort::of_type(module, ty), u32::try_from(offset))
            {
                contents.cells.push((offset, self.scalar(sort, &Demands::default(), input)));
            }
        }
        contents
    }

    fn fill(&mut self) -> Fill {
        let seed = self.dice.word() as u32;
        match self.dice.below(12) {
            0 if self.temper == Temper::Wild => Fill::Undef,
            1 if self.temper == Temper::Wild => Fill::Poison,
            2 => Fill::Initial,
            3..=5 if self.hints.bulk => Fill::Text(seed % 4),
            _ => Fill::Noise(seed),
        }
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

    fn constants(&mut self, count: impl Fn(&Constants) -> usize) -> (&Constants, usize) {
        let near = count(&self.hints.near) > 0
            && (count(&self.hints.anywhere) == 0 || self.dice.percent(60));
        let constants = if near { &self.hints.near } else { &self.hints.anywhere };
        (constants, self.dice.below(count(constants)))
    }

    fn known_int(&mut self) -> Option<i128> {
        let (constants, index) = self.constants(|constants| constants.ints.len());
        constants.ints.get(index).copied()
    }

    fn known_float(&mut self) -> Option<(Format, u128)> {
        let (constants, index) = self.constants(|constants| constants.floats.len());
        constants.floats.get(index).copied()
    }

    fn int(&mut self, width: u32) -> i128 {
        let width = width.min(128);
        if self.temper == Temper::Tame || width == 1 {
            return self.dice.below(8) as i128;
        }
        let step = self.dice.among([0, 0, 1, -1]);
        let (known, least) = (self.known_int().unwrap_or(0), i128::MIN >> (128 - width));
        match self.dice.below(20) {
            0..=6 => known.wrapping_add(step),
            7..=10 => self.dice.below(12) as i128 - 2,
            11..=13 => self.dice.among([0, -1, least, !least, least + 1, !least - 1]),
            14 => (1i128 << self.dice.below(width as usize)).wrapping_add(step),
            15 => self
                .dice
                .among([
                    known.wrapping_neg(),
                    least.wrapping_sub(known),
                    least.wrapping_add(known),
                    !known,
                ])
                .wrapping_add(step),
            16 => self
                .known_float()
                .map_or(known, |(format, bits)| format.to_f64(bits) as i128)
                .wrapping_add(step),
            17 => self.dice.wide() as i128 >> (127 - self.dice.below(width as usize)),
            _ => self.dice.wide() as i128,
        }
    }

    fn float(&mut self, format: Format) -> u128 {
        let sort = Sort::of_lane(interpreter::Lane::float(format));
        if self.temper == Temper::Tame {
            return format.from_f64(self.dice.below(12) as f64 / 4.0);
        }
        let sign = self.dice.among([0, format.sign_mask()]);
        let (infinity, nan) = (format.infinity(), format.quiet_nan());
        let bits = match (self.dice.below(20), self.known_float()) {
            (0..=8, Some((own, bits))) => math::convert(own, format, bits),
            (0..=12, _) => {
                return sign
                    | self.dice.among([
                        0,
                        0,
                        1,
                        format.one(),
                        format.next_down(infinity),
                        infinity,
                        nan,
                        infinity | 1,
                    ]);
            }
            (13..=15, _) => {
                let int = self.int(32) as i32;
                format.from_f64(int.into())
            }
            (16..=17, _) => {
                sign | format
                    .from_f64(self.dice.word() as f64 / 2f64.powi(48 + self.dice.below(24) as i32))
            }
            // Made by arithmetic, since most bit patterns are no valid `x86_fp80`.
            _ => {
                let span = format.max_exponent() - format.least_exponent();
                let exponent = format.least_exponent() + self.dice.below(span as usize) as i32;
                sign | math::ldexp(
                    format,
                    math::frexp(
                        format,
                        math::from_u128(
                            format,
                            false,
                            self.dice.wide() >> (128 - format.precision()),
                        ),
                    )
                    .0,
                    exponent,
                )
            }
        };
        self.nudge(sort, bits)
    }

    fn pointer(&mut self, demands: &Demands, input: &mut Input) -> Datum {
        let wild = self.temper == Temper::Wild;
        let may_alias = self.temper > Temper::Tame && !self.hints.no_aliasing && !demands.no_alias;
        let full = input.buffers.len() >= MOST_BUFFERS;
        if full || (!demands.non_null && self.dice.percent([0, 4, 20][self.temper as usize])) {
            return Datum::Bits(0);
        }
        if self.hints.calls_pointers && demands.extent == 0 && self.dice.percent(15) {
            return Datum::Callback(self.dice.below(2) as u32);
        }
        if may_alias && !input.buffers.is_empty() && self.dice.percent(25) {
            let offset = self.dice.among([0, 0, 0, 0, 8, 16, 4, 1]);
            return Datum::Buffer(self.dice.below(input.buffers.len()) as u32, offset);
        }
        if let Some(global) = self.dice.pick(&self.interface.shared).filter(|_| may_alias)
            && self.dice.percent(15)
        {
            return Datum::Global(global.name.clone(), 0);
        }
        let roomy = if self.hints.bulk { 384 } else { 96 };
        let (mut start, mut extent) = (self.dice.among([0, 0, 32]), demands.extent.max(roomy));
        if wild && self.dice.percent(50) {
            start = self.dice.among([0, 1, 2, 4, 8, 16, 28]);
        }
        if wild && self.dice.percent(50) {
            extent = demands.extent.max(self.dice.among([0, 1, 2, 4, 8, 16]));
        }
        let start = u64::next_multiple_of(start, demands.align.max(1)).min(LARGEST_BUFFER / 2);
        Datum::Buffer(
            self.buffer(start as u32, extent.min(LARGEST_BUFFER / 2) as u32, input),
            start as i64,
        )
    }

    /// Adds a buffer with `extent` bytes after `start`, filled with what the modules load.
    fn buffer(&mut self, start: u32, extent: u32, input: &mut Input) -> u32 {
        let index = input.buffers.len();
        input.buffers.push(Buffer { size: start + extent, contents: Contents::default() });
        let mut contents = Contents { fill: self.fill(), cells: Vec::new() };
        let count = self.hints.loads.len();
        let first = self.dice.below(count);
        for turn in 0..count.min(6) {
            let (offset, sort) = self.hints.loads[(first + turn) % count];
            let stride = sort.size().next_power_of_two();
            // Where the offset is computed, the object is likely an array.
            let offsets = offset.map_or(0..6 * stride, |offset| offset..offset.saturating_add(1));
            for offset in offsets
                .step_by(stride as usize)
                .filter(|offset| offset.saturating_add(sort.size()) <= extent)
            {
                let scalar = if sort.is_pointer() && input.buffers.len() >= LINKED_BUFFERS {
                    let cycle = !self.hints.no_aliasing && self.dice.percent(30);
                    Scalar {
                        sort,
                        value: if cycle {
                            Datum::Buffer(self.dice.below(LINKED_BUFFERS) as u32, 0)
                        } else {
                            Datum::Bits(0)
                        },
                    }
                } else {
                    self.scalar(sort, &Demands::default(), input)
                };
                contents.cells.push((start + offset, scalar));
            }
        }
        input.buffers[index].contents = contents;
        index as u32
    }
}
