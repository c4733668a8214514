//! A small change of the bytes is a small change of the module.

use arbitrary::Unstructured;
use ir::Module;
use optwitness_generator::{Config, Edition, INPUT_LEN, bytes_from_seed, generate};

fn module(bytes: &[u8]) -> Module {
    generate(&mut Unstructured::new(bytes), &Config::default()).module
}

/// The share of the first module's instructions for which the second has one with the same operation
/// and type, in a function of the same name.
fn kept(before: &Module, after: &Module) -> f64 {
    let outline = |module: &Module| -> Vec<String> {
        let describe = |id, inst: &ir::Inst| {
            let op =
                if inst.call().is_some() { "call".to_owned() } else { format!("{:?}", inst.op) };
            format!("{} {op} {}", module.name_of(id), ir::print_type(&module.ctx, inst.ty))
        };
        module
            .functions
            .iter()
            .flat_map(|(id, function)| {
                function.instructions().map(move |(_, inst)| describe(id, inst))
            })
            .collect()
    };
    let (before, mut after) = (outline(before), outline(after));
    let found = before.iter().filter_map(|line| {
        after.iter().position(|other| other == line).map(|at| after.swap_remove(at))
    });
    found.count() as f64 / before.len() as f64
}

fn mean(shares: impl Iterator<Item = f64>) -> f64 {
    let shares: Vec<_> = shares.collect();
    shares.iter().sum::<f64>() / shares.len() as f64
}

#[test]
fn one_changed_byte_keeps_most_of_the_module() {
    let neighbours = mean((0..INPUT_LEN).step_by(2).filter_map(|place| {
        let mut bytes = bytes_from_seed(place as u64, Edition::Presets);
        let before = module(&bytes);
        bytes[place] ^= 0x80;
        let after = module(&bytes);
        // Many bytes are unused, and would flatter the figure.
        (ir::print(&before) != ir::print(&after)).then(|| kept(&before, &after))
    }));
    let strangers = mean((0..50).map(|seed| {
        kept(
            &module(&bytes_from_seed(seed, Edition::Presets)),
            &module(&bytes_from_seed(seed + 50, Edition::Presets)),
        )
    }));
    assert!(
        neighbours > 0.8 && strangers < 0.4,
        "neighbours share {neighbours}, strangers {strangers}"
    );
}

#[test]
fn shorter_inputs_give_smaller_modules() {
    let size = |len: usize| {
        (0..60)
            .map(|seed| module(&bytes_from_seed(seed, Edition::Presets)[..len]).instruction_count())
            .sum::<usize>()
    };
    let sizes = [0, INPUT_LEN / 4, INPUT_LEN / 2, INPUT_LEN].map(size);
    assert!(sizes.windows(2).all(|pair| pair[0] < pair[1]), "{sizes:?}");
}
