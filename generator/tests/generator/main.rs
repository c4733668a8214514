//! Tests of the generator and the mutator. That the modules run well is tested with the `gen` command.

mod families;
mod features;
mod locality;
mod mutation;
mod presets;
mod validity;

use ir::Module;

/// Fails with the module and the verifier's complaints, unless there are none.
fn assert_valid(module: &Module, what: &str) {
    if let Err(errors) = ir::verify(module) {
        panic!("{what} is invalid: {errors:?}\n{}", ir::print(module));
    }
}

fn config(aim: &[&str]) -> optwitness_generator::Config {
    optwitness_generator::Config {
        aim: optwitness_generator::Aim::parse(&aim.join(",")).unwrap(),
        ..Default::default()
    }
}
