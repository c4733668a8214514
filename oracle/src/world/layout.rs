//! Puts an input into a machine.

use interpreter::{Machine, Pointer, Run, Stop, Value, Word};
use smallvec::SmallVec;

use super::library;
use crate::input::rng::Rng;
use crate::input::{Contents, Datum, Fill, Input, Scalar, Sort};
use crate::pair::interface::{Interface, SOURCE, Sorts};

/// Within these bounds the interpreter gives a buffer the same address in every run.
pub(crate) const MOST_BUFFERS: usize = 64;
pub(crate) const LARGEST_BUFFER: u64 = 16 << 10;
const BUFFER_ALIGN: u64 = 64;
/// The first key of the buffers that stand in for variables, and of those that calls return.
const STAND_IN_KEYS: u32 = 1024;
const FRESH_KEYS: u32 = 2048;
const KEYS_OF_A_KIND: u32 = 1024;

/// Where the objects of the world are in one machine.
pub(crate) struct InputLayout<'a> {
    pub interface: &'a Interface<'a>,
    pub input: &'a Input,
    pub buffers: SmallVec<[Pointer; 8]>,
    /// As in [`Interface::shared`]; `None` for one that the machine cannot hold.
    pub shared: SmallVec<[Option<Pointer>; 8]>,
    callbacks: SmallVec<[(u32, Pointer); 2]>,
    fresh: u32,
    /// How many observed calls have changed the memory that only unknown functions can reach.
    pub hidden: u64,
}

impl<'a> InputLayout<'a> {
    /// `machine` must have just been reset.
    pub fn new(
        machine: &mut Machine<'_>,
        side: usize,
        interface: &'a Interface<'a>,
        input: &'a Input,
    ) -> Run<Self> {
        let mut layout = Self {
            interface,
            input,
            buffers: SmallVec::new(),
            shared: SmallVec::new(),
            callbacks: SmallVec::new(),
            fresh: 0,
            hidden: 0,
        };
        if input.buffers.len() > MOST_BUFFERS
            || input.buffers.iter().any(|buffer| u64::from(buffer.size) > LARGEST_BUFFER)
        {
            return Err(Stop::unsupported("an input with this many or such large buffers"));
        }
        for (buffer, key) in input.buffers.iter().zip(0..) {
            layout.buffers.push(machine.create_buffer(key, buffer.size.into(), BUFFER_ALIGN)?);
        }
        let mut keys = STAND_IN_KEYS..STAND_IN_KEYS + KEYS_OF_A_KIND;
        for global in &interface.shared {
            layout.shared.push(match global.ids[side] {
                Some(id) => machine.address_of(id).ok(),
                // A stand-in would not hold what the library has put in its own variable.
                None if library::is_hosted(input)
                    && interpreter::is_library_name(global.name.as_bytes()) =>
                {
                    None
                }
                None => (keys.next().filter(|_| global.size <= LARGEST_BUFFER))
                    .and_then(|key| machine.create_buffer(key, global.size, BUFFER_ALIGN).ok()),
            });
        }
        for (index, buffer) in input.buffers.iter().enumerate() {
            layout.fill(machine, layout.buffers[index], buffer.size.into(), &buffer.contents)?;
        }
        for (name, contents) in &input.globals {
            if let Some(index) = interface.shared_index(name)
                && let Some(pointer) = layout.shared[index]
            {
                layout.fill(machine, pointer, interface.shared[index].size, contents)?;
            }
        }
        for (_, &buffer) in
            input.buffers.iter().zip(&layout.buffers).filter(|pair| pair.0.read_only)
        {
            machine.protect(buffer);
        }
        if input.is_v2()
            && input.world.unwinds
            && let Some(&ty) = Rng::new(input.world.seed.into())
                .pick(interface.caught_types())
                .filter(|_| !input.world.seed.is_multiple_of(4))
        {
            machine.set_exception_type(interface.modules[SOURCE].name_of(ty));
        }
        if input.errno != 0 {
            machine.set_word(
                machine.errno_location(),
                4,
                &Word::bits((input.errno as u32).into()),
            )?;
        }
        for pair in interface.interposable.iter().filter(|_| input.world.interposes) {
            let called =
                |name| interface.entry(name).is_some_and(|entry| Some(entry.source) == pair[0]);
            if let Some(function) = pair[side].filter(|_| !input.entries().any(called)) {
                machine.replace(function);
            }
        }
        library::set_up(machine, interface, input)?;
        machine.set_exact_undef(input.is_v2());
        Ok(layout)
    }

    /// The buffers, then the shared globals: the same order in both machines.
    pub fn objects(&self) -> impl Iterator<Item = Option<Pointer>> {
        self.buffers.iter().copied().map(Some).chain(self.shared.iter().copied())
    }

    fn fill(
        &mut self,
        machine: &mut Machine<'_>,
        start: Pointer,
        size: u64,
        contents: &Contents,
    ) -> Run<()> {
        let filled = size.min(LARGEST_BUFFER);
        match contents.fill {
            Fill::Initial => {}
            Fill::Noise(_) | Fill::Text(_) => {
                machine.set_bytes(start, &contents.fill.bytes(filled))?;
            }
            Fill::Undef | Fill::Poison => {
                let word = if contents.fill == Fill::Undef { Word::UNDEF } else { Word::POISON };
                for offset in (0..filled).step_by(8) {
                    machine.set_word(start.at(offset as i64), (filled - offset).min(8), &word)?;
                }
            }
        }
        let big_endian = machine.module().layout.is_big_endian();
        for (offset, scalar) in &contents.cells {
            let (offset, length) = (u64::from(*offset), u64::from(scalar.sort.size()));
            if offset + length > size {
                continue;
            }
            let mut words = Value::new();
            self.push_words(machine, scalar.sort, &scalar.value, &mut words)?;
            for (word, low) in words.iter().zip((0..length).step_by(8)) {
                let bytes = (length - low).min(8);
                let at = offset + if big_endian { length - low - bytes } else { low };
                machine.set_word(start.at(at as i64), bytes, word)?;
            }
        }
        Ok(())
    }

    /// Appends the words of `datum` as a scalar of `sort`.
    pub fn push_words(
        &mut self,
        machine: &mut Machine<'_>,
        sort: Sort,
        datum: &Datum,
        words: &mut Value,
    ) -> Run<()> {
        let pointer = match *datum {
            _ if !sort.is_pointer() => None,
            Datum::Buffer(index, offset) => {
                self.buffers.get(index as usize).map(|buffer| buffer.at(offset))
            }
            Datum::Global(ref name, offset) => {
                let global = self.interface.shared_index(name).and_then(|index| self.shared[index]);
                global.map(|global| global.at(global.offset.wrapping_add(offset)))
            }
            Datum::Callback(key) => Some(self.callback(machine, key)?),
            Datum::Stray(index, ref address, offset) => {
                let start = |buffer: u32| {
                    self.buffers
                        .get(buffer as usize)
                        .map(|buffer| machine.object(buffer.object).address)
                };
                let address = match **address {
                    Datum::Buffer(other, at) => {
                        start(other).map(|start| start.wrapping_add(at as u64))
                    }
                    Datum::Bits(bits) => Some(bits as u64),
                    _ => None,
                };
                let distance = address
                    .zip(start(index))
                    .map(|(address, start)| address.wrapping_sub(start) as i64);
                distance
                    .map(|distance| self.buffers[index as usize].at(distance.wrapping_add(offset)))
            }
            _ => None,
        };
        let word = |low: u32| match (datum, pointer) {
            (_, Some(pointer)) => Word::pointer(pointer),
            (Datum::Undef, _) => Word::UNDEF,
            (Datum::Poison, _) => Word::POISON,
            (&Datum::Bits(bits), _) => {
                let word = (bits as i128 >> low.min(127)) as u64;
                Word::bits(word & (u64::MAX >> (64 - (sort.width() - low).min(64))))
            }
            _ => Word::bits(0),
        };
        (0..sort.width().div_ceil(64)).for_each(|index| words.push(word(64 * index)));
        Ok(())
    }

    /// Deals `scalars` out to parameters.
    pub fn arguments(
        &mut self,
        machine: &mut Machine<'_>,
        params: &[Sorts],
        scalars: &[Scalar],
    ) -> Run<Vec<Value>> {
        let mut scalars = scalars.iter();
        let mut values = vec![Value::new(); params.len()];
        for (sorts, value) in params.iter().zip(&mut values) {
            for &sort in sorts {
                self.push_words(
                    machine,
                    sort,
                    scalars.next().map_or(&Datum::Bits(0), |scalar| &scalar.value),
                    value,
                )?;
            }
        }
        Ok(values)
    }

    fn callback(&mut self, machine: &mut Machine<'_>, key: u32) -> Run<Pointer> {
        if let Some(&(_, pointer)) = self.callbacks.iter().find(|known| known.0 == key) {
            return Ok(pointer);
        }
        let pointer = machine.create_callback(key)?;
        self.callbacks.push((key, pointer));
        Ok(pointer)
    }

    /// A buffer that nothing else points to, as a function with a `noalias` result returns.
    pub fn fresh_buffer(&mut self, machine: &mut Machine<'_>, size: u64) -> Run<Pointer> {
        if self.fresh == KEYS_OF_A_KIND {
            return Err(Stop::unsupported("this many allocations by unknown functions"));
        }
        self.fresh += 1;
        machine.create_buffer(FRESH_KEYS + self.fresh - 1, size.min(LARGEST_BUFFER), BUFFER_ALIGN)
    }

    /// One of the input's answers that suits `sort`: of that sort if there is one.
    pub fn answer(&self, sort: Sort, rng: &mut Rng) -> Scalar {
        let answers = &self.input.world.answers;
        let first = rng.below(answers.len());
        let mut rotated = answers[first..].iter().chain(&answers[..first]);
        match (rotated.clone().find(|answer| answer.sort == sort), sort) {
            (Some(answer), _) => answer.clone(),
            (None, Sort::Ptr(_)) if !self.buffers.is_empty() => {
                Scalar { sort, value: Datum::Buffer(0, 0) }
            }
            (None, Sort::Ptr(_)) => sort.with_bits(0),
            (None, _) => {
                let int = rotated.find_map(|answer| match (answer.sort, &answer.value) {
                    (Sort::Int(_), &Datum::Bits(bits)) => Some(answer.sort.sign_extend(bits)),
                    _ => None,
                });
                let int = int.unwrap_or(0);
                sort.with_bits(
                    sort.format().map_or(int as u128, |format| format.from_f64(int as f64)),
                )
            }
        }
    }
}

impl Fill {
    /// The first `length` bytes of noise or text; none of any other fill.
    pub fn bytes(self, length: u64) -> SmallVec<[u8; 512]> {
        let mut bytes = SmallVec::new();
        let (Fill::Noise(seed) | Fill::Text(seed)) = self else { return bytes };
        let mut rng = Rng::new(seed.into());
        bytes.resize(length.next_multiple_of(8) as usize, 0);
        for chunk in bytes.as_chunks_mut().0 {
            *chunk = rng.word().to_le_bytes();
        }
        bytes.truncate(length as usize);
        if let Fill::Text(_) = self {
            bytes.iter_mut().for_each(|byte| *byte = b"aaaaab\xe9\0"[usize::from(*byte % 8)]);
        }
        bytes
    }
}
