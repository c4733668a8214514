//! The families of code, aims, and constructs that are left out.

use ir::{Dialect, Module};
use optwitness_generator::{
    Aim, Config, Edition, Family, Without, from_seed, isolate, mutate_function, operation_name,
    splice,
};

use crate::{assert_valid, config};

fn module(seed: u64, config: &Config) -> Module {
    from_seed(seed, Edition::LATEST, config).module
}

fn has_operation(module: &Module, name: &str) -> bool {
    let mut insts = module.functions.values().flat_map(|function| function.instructions());
    insts.any(|(_, inst)| operation_name(module, inst) == name)
}

#[test]
fn every_family_is_valid_in_every_release() {
    for family in Family::ALL {
        for seed in 0..360 {
            let (llvm, what) = (11 + (seed % 12) as u8, format!("seed {seed} of {family:?}"));
            let case =
                from_seed(seed, Edition::LATEST, &Config { llvm, ..config(&[family.name()]) });
            assert_eq!(case.family, family);
            assert_valid(&case.module, &what);
            let dialect = Dialect::new(llvm).unwrap();
            let text = ir::print_for(&case.module, dialect)
                .unwrap_or_else(|error| panic!("{what}: {error:?}"));
            let again = ir::read(text.as_bytes())
                .unwrap_or_else(|error| panic!("{what}: {error:?}\n{text}"));
            assert_eq!(
                ir::verify_for(&again, dialect).map_err(|errors| format!("{errors:?}")),
                Ok(()),
                "{what}\n{text}"
            );
        }
    }
}

#[test]
fn everything_comes_up_without_an_aim() {
    const WORDS: &str = "vscale x|x float>|@llvm.vector.reduce|@llvm.masked.store|strictfp|#dbg_value|!tbaa|!alias.scope|\
        initializes(|@strlen|@snprintf|@llvm.fshl|@llvm.scmp|@llvm.is.fpclass|samesign|disjoint|nsz|frem|cmpxchg|\
        llvm.loop.vectorize|@twin|@helper|inttoptr|nofpclass";
    let config = config(&["everything"]);
    let texts: Vec<_> = (0..3000).map(|seed| ir::print(&module(seed, &config))).collect();
    for word in WORDS.split('|') {
        assert!(texts.iter().any(|text| text.contains(word)), "no case has `{word}`");
    }
}

#[test]
fn most_cases_have_the_operation_that_they_are_aimed_at() {
    for name in [
        "srem",
        "fcmp",
        "fptrunc",
        "llvm.trunc",
        "ctpop",
        "shufflevector",
        "switch",
        "memmove",
        "strchr",
        "atomicrmw",
    ] {
        let config = config(&[name]);
        let count = (0..40).filter(|&seed| has_operation(&module(seed, &config), name)).count();
        assert!(count > 20, "{count} of 40 cases have {name}");
    }
}

#[test]
fn a_command_is_aimed_at_by_its_passes() {
    for (command, aim) in [
        ("opt -S -passes=loop-mssa(licm<allowspeculation>),verify", "licm"),
        ("opt-11 -S -gvn -o -", "gvn"),
        ("opt --passes 'function(dse,mine)'", "dse,everything"),
        ("opt -load-pass-plugin=gvn.so -passes='default<O2>'", "everything"),
        ("./my-optimizer", "everything"),
    ] {
        assert_eq!(Aim::of_command(command), Aim::parse(aim).unwrap(), "{command}");
    }
}

#[test]
fn a_mistyped_name_gets_a_suggestion() {
    assert!(
        Aim::parse("gvn,instcombin")
            .unwrap_err()
            .to_string()
            .ends_with("did you mean `instcombine`?")
    );
    assert!(
        Without::parse("endless-loop")
            .unwrap_err()
            .to_string()
            .ends_with("did you mean `endless-loops`?")
    );
}

#[test]
fn what_is_left_out_is_in_no_module() {
    for (list, words) in [
        ("select,switch,invoke", &["select ", "switch ", "invoke "][..]),
        ("floats,vectors,i8", &["float", "double", "half", " <", " i8 ", " i8]"]),
        ("ptr,intrinsics,undef,poison", &["ptr ", "@llvm.", " undef", " poison"]),
        ("llvm.memcpy,pointers,libm,memops,globals", &["memcpy", " global ", " constant "]),
    ] {
        let config = Config { without: Without::parse(list).unwrap(), ..config(&["everything"]) };
        for seed in 0..150 {
            let module = module(seed, &config);
            assert_valid(&module, list);
            let text = ir::print(&module);
            assert!(
                text.contains("define") && !words.iter().any(|word| text.contains(word)),
                "{list}:\n{text}"
            );
        }
    }
}

#[test]
fn a_mutated_function_is_valid_and_the_others_are_as_they_were() {
    let (config, mut changed) = (config(&["everything"]), 0);
    for seed in 0..500 {
        let mut module = module(seed, &config);
        let defined: Vec<_> =
            module.functions.ids().filter(|&id| !module.functions[id].is_declaration()).collect();
        let texts = |module: &Module| {
            defined.iter().map(|&id| ir::print_function(module, id)).collect::<Vec<_>>()
        };
        let before = texts(&module);
        mutate_function(&mut module, defined[0], seed, 22);
        assert_valid(&module, &format!("seed {seed}"));
        let after = texts(&module);
        assert_eq!(before[1..], after[1..]);
        changed += u32::from(before[0] != after[0]);
    }
    assert!(changed > 440, "only {changed} of 500 changed");
}

#[test]
fn splicing_wires_the_donors_code_into_the_host() {
    let donor = "declare i32 @rare(i32)\ndefine i32 @d(i32 %x) {\n  %a = call i32 @rare(i32 %x)\n  %b = urem i32 %a, 77\n  ret i32 %b\n}\n";
    let host = "define i32 @h(i32 %y) {\n  %r = mul i32 %y, %y\n  ret i32 %r\n}\n";
    let [donor, host] = [donor, host].map(|text| ir::read(text.as_bytes()).unwrap());
    let bodies: Vec<_> = (0..40)
        .map(|seed| {
            let mut host = host.clone();
            assert!(splice(&mut host, &donor, seed));
            assert_valid(&host, "the host");
            ir::print_function(&host, host.find_function("h").unwrap())
        })
        .collect();
    assert!(bodies.iter().any(|body| body.contains(".d(i32 %")), "no function was spliced");
    assert!(
        bodies.iter().any(|body| body.contains("@rare(i32 %") && body.contains("urem")),
        "no expression was spliced"
    );
}

#[test]
fn an_isolated_expression_is_valid_and_ends_in_its_root() {
    let (config, mut isolated) = (config(&["everything"]), 0);
    for seed in 0..200 {
        let mut module = module(seed, &config);
        let id = module.functions.ids().find(|&id| !module.functions[id].is_declaration()).unwrap();
        for root in module.functions[id].inst_ids().collect::<Vec<_>>() {
            let Some(new) = isolate(&mut module, id, root, seed) else { continue };
            let insts: Vec<_> = module.functions[new].instructions().collect();
            assert_eq!(insts[insts.len() - 2].1.op, module.functions[id][root].op);
            isolated += 1;
        }
        assert_valid(&module, &format!("seed {seed}"));
    }
    assert!(isolated > 500, "only {isolated} were isolated");
}
