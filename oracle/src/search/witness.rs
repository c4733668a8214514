//! From a difference to a witness: the plainest input that shows it, and where it comes from.

use crate::coverage::Path;
use crate::input::text::{count, scalar_text};
use crate::input::{Contents, Datum, Input, WorldBehaviour};
use crate::pair::interface::{Interface, SOURCE, STARTUP, TARGET};
use crate::report::{Behaviour, Witness, site};
use crate::runner::{Outcome, PairRunner};
use crate::world::Difference;

/// What simplifying an input may cost.
const SHRINKING_WORK: u64 = 2_000_000;
const MOST_CALLS_TOLD: usize = 8;

/// Each edit changes the input at an index, and says whether there was anything at that index.
const EDITS: [fn(&mut Input, usize) -> bool; 10] = [
    |input, index| {
        let environment = &mut input.environment;
        match index {
            0 => environment.vscale = None,
            1 => environment.rounding = Default::default(),
            2 => environment.rounding_after_calls = None,
            3 => environment.denormal_inputs = Default::default(),
            4 => environment.denormal_results = Default::default(),
            5 => environment.rewrites = false,
            _ => return false,
        }
        true
    },
    |input, index| input.calls.len() > 1 && remove(&mut input.calls, index),
    |input, index| {
        let world = &mut input.world;
        match index {
            0 => *world = WorldBehaviour::default(),
            1 => world.touches_memory = false,
            2 => world.calls_back = false,
            3 => world.unwinds = false,
            4 => world.halts_after = None,
            5 => world.interposes = false,
            6 => input.errno = 0,
            7 => input.target_choices.clear(),
            8 => world.patience = None,
            9 => world.frees = false,
            10 => world.picky = false,
            11 => input.buffers.iter_mut().for_each(|buffer| buffer.read_only = false),
            12 => input.allocations_fail_after = None,
            13 => input.replaced.clear(),
            14 => input.exits = false,
            _ => return false,
        }
        true
    },
    |input, index| remove(&mut input.globals, index),
    |input, index| input.globals.get_mut(index).map(|global| global.1.cells.clear()).is_some(),
    |input, index| remove(&mut input.world.answers, index),
    |input, index| {
        input.buffers.get_mut(index).map(|buffer| buffer.contents = Contents::default()).is_some()
    },
    |input, mut index| {
        let buffers = input.buffers.iter_mut().map(|buffer| &mut buffer.contents);
        for Contents { cells, .. } in
            buffers.chain(input.globals.iter_mut().map(|global| &mut global.1))
        {
            if remove(cells, index) {
                return true;
            }
            index -= cells.len();
        }
        false
    },
    |input, index| {
        input.scalars_mut().nth(index).map(|scalar| scalar.value = Datum::Bits(0)).is_some()
    },
    |input, index| {
        let count = |datum: &Datum| {
            if let Datum::Buffer(buffer, _) | Datum::Stray(buffer, ..) = *datum {
                buffer as usize + 1
            } else {
                0
            }
        };
        let used = input
            .scalars_mut()
            .map(|scalar| match &scalar.value {
                Datum::Stray(_, address, _) => count(address).max(count(&scalar.value)),
                other => count(other),
            })
            .max();
        input.buffers.truncate(used.unwrap_or(0));
        index == 0
    },
];

fn remove<T>(items: &mut Vec<T>, index: usize) -> bool {
    (index < items.len()).then(|| items.remove(index)).is_some()
}

/// With the entry during whose call the difference shows.
pub(crate) fn minimal(
    runner: &mut PairRunner<'_>,
    mut input: Input,
    fuel: u64,
    difference: &Difference,
) -> (Box<Witness>, Option<usize>) {
    let limit = runner.work + SHRINKING_WORK;
    let same_fault =
        |other: &Difference| (other.kind, &other.cause) == (difference.kind, &difference.cause);
    // Each candidate is a copy, even one that is then not run.
    let cost = input.scalars_mut().count() as u64;
    let mut latest = None;
    for edit in EDITS {
        let mut index = 0;
        while runner.work < limit && !runner.is_out_of_time() {
            runner.work += cost;
            let mut candidate = input.clone();
            if !edit(&mut candidate, index) {
                break;
            }
            if candidate != input
                && let Outcome::Differs(other) =
                    runner.run_audited(&candidate, fuel, difference.needs_audit)
                && same_fault(&other)
            {
                (input, latest) = (candidate, Some(other));
            } else {
                index += 1;
            }
        }
    }

    runner.coverage.iter_mut().for_each(|coverage| coverage.path = Some(Path::default()));
    if let Outcome::Differs(traced) = runner.run_audited(&input, fuel, difference.needs_audit) {
        latest = Some(traced);
    }
    let difference = latest.as_deref().unwrap_or(difference);
    let [source, target] = [SOURCE, TARGET].map(|side| {
        let party = &difference.parties[side];
        let mut path: Vec<_> =
            runner.coverage[side].path.take().unwrap_or_default().edges.into_iter().collect();
        path.sort_unstable();
        let instruction = party.place.map(|place| site(runner.interface.modules[side], place));
        Behaviour { observed: party.text.clone(), instruction, path }
    });
    let story = &runner.trace.story;
    let story = &story[..story.partition_point(|line| line.0 <= difference.events)];
    let skipped = story.len().saturating_sub(MOST_CALLS_TOLD);
    let earlier =
        (skipped > 0).then(|| format!("({} before these)", count(skipped as u64, "call")));
    let needs = [("undef", Datum::Undef), ("poison", Datum::Poison)];
    let reads_input = runner.source().has_read_input() || runner.target().has_read_input();
    let nothing = input.program.stdin.is_empty().then(|| "/dev/null".to_owned());
    let stdin = input.program.stdin_path.clone().or(nothing);
    let witness = Box::new(Witness {
        kind: difference.kind,
        needs: needs.iter().filter(|need| input.holds(&need.1)).map(|need| need.0).collect(),
        world: earlier
            .into_iter()
            .chain(story[skipped..].iter().map(|line| line.1.clone()))
            .collect(),
        observation: difference.observation.clone(),
        signature: format!("{}: {}", difference.kind, difference.cause),
        run_arguments: run_arguments(runner.interface, &input)
            .filter(|_| !runner.trace.calls_unknown() && (stdin.is_some() || !reads_input)),
        run_stdin: stdin.filter(|_| reads_input),
        input,
        source,
        target,
    });
    (witness, difference.entry)
}

/// `run` can make one call, with scalars that are no pointers to objects, in an untouched world.
fn run_arguments(interface: &Interface<'_>, input: &Input) -> Option<Vec<String>> {
    let [call] = &input.calls[..] else { return None };
    if *input
        != (Input {
            world_version: input.world_version,
            calls: input.calls.clone(),
            program: input.program.clone(),
            ..Input::default()
        })
    {
        return None;
    }
    if call.program {
        return Some(input.program.flags());
    }
    let module = interface.modules[SOURCE];
    let params = &module.functions[interface.entry(&call.entry)?.source].params;
    let mut words = if call.entry.starts_with(['-', '@']) {
        vec![format!("--entry=@{}", call.entry)]
    } else {
        vec!["--entry".to_owned(), call.entry.to_string()]
    };
    for scalar in &call.args {
        let (Datum::Bits(_) | Datum::Undef | Datum::Poison) = scalar.value else { return None };
        words.push(format!("--arg={}", scalar_text(scalar)));
    }
    let is_plain = params.iter().all(|param| module.ctx.element_count(param.ty).is_none());
    (is_plain && call.args.len() <= params.len() && *call.entry != *STARTUP).then_some(words)
}
