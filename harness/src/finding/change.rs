//! What an optimizer did to a module, in words without values, names or widths.
//!
//! | word | means |
//! |---|---|
//! | `-sdiv`, `+ashr` | fewer or more of an opcode, an intrinsic or a library function |
//! | `-flag nsw on add`, `+attribute nonnull`, `+metadata range` | likewise for these |
//! | `moved division` | one runs under other conditions, or has entered or left a loop |
//! | `given byval` | the source has this attribute or linkage |
//! | `replaced call` | such a value has fewer uses |
//! | `altered signed icmp` | one has other operands, or another predicate |
//!
//! Known-findings lists hold these words, so their meaning must not change.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use ir::{
    AttrKind, AttrList, BinaryOp, BlockId, EntitySet, Function, Inst, IntPredicate, Module, Op,
    Value,
};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::features;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Change(BTreeSet<String>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rest {
    Nothing,
    /// Promises were dropped, or the blocks and phis of a canonical form came.
    Harmless,
    More,
    /// An access that was volatile or atomic has gone, which is hardly ever right.
    Grave,
}

/// How often a module has each thing.
#[derive(Default)]
struct Census {
    things: BTreeMap<String, i32>,
    /// Instructions that cannot be moved freely, by the sort of their block.
    placed: BTreeMap<(String, [bool; 2]), i32>,
    uses: BTreeMap<String, i32>,
    /// Instructions, by a digest of their details.
    shapes: BTreeMap<(String, u64), i32>,
}

impl Change {
    pub(crate) fn between(before: &Module, after: &Module) -> Self {
        let mut census = Census::default();
        census.count(before, -1);
        census.count(after, 1);
        let Census { things, placed, uses, shapes } = census;
        let signed = things.into_iter().filter(|thing| thing.1 != 0);
        let mut words: BTreeSet<_> = signed
            .map(|(thing, count)| format!("{}{thing}", if count < 0 { '-' } else { '+' }))
            .collect();
        words.extend(traded(&placed).map(|sort| format!("moved {sort}")));
        words.extend(
            shapes
                .iter()
                .filter(|shape| *shape.1 < 0)
                .map(|shape| format!("altered {}", shape.0.0)),
        );
        words.extend(
            uses.iter().filter(|used| *used.1 < 0).map(|used| format!("replaced {}", used.0)),
        );
        words.extend(features::of_symbols(before).into_iter().map(|word| format!("given {word}")));
        Self(words)
    }

    /// The words that tell a fault in a reduced module. The vaguer sorts count only where the others say too little.
    pub(crate) fn essence(mut self) -> Self {
        let has = |words: &Self, starts: &[&str]| {
            words.0.iter().any(|word| starts_with_any(word, starts))
        };
        if has(&self, &["-", "+", "moved "]) {
            self.0.retain(|word| !word.starts_with("replaced "));
        }
        if has(&self, &["-", "+", "moved ", "replaced "]) {
            self.0.retain(|word| !word.starts_with("altered "));
        }
        if self.0.iter().any(|word| is_lost_operation(word)) {
            self.0.retain(|word| !word.starts_with("given "));
        }
        self
    }

    /// Whether every word of `part` is one of these.
    pub(crate) fn includes(&self, part: &Self) -> bool {
        !part.0.is_empty() && part.0.is_subset(&self.0)
    }

    /// What is left beside these parts.
    pub(crate) fn rest<'a>(&self, parts: impl Iterator<Item = &'a Self> + Clone) -> Rest {
        let own = self.clone().essence().0;
        let left = own.iter().filter(|word| {
            !word.starts_with("given ") && parts.clone().all(|part| !part.0.contains(*word))
        });
        let weigh = |word: &String| match word {
            _ if starts_with_any(word, &["-flag volatile", "-flag atomic"]) => Rest::Grave,
            _ if word.starts_with('-') && word.contains(' ')
                || ["br", "phi"].contains(&&word[1..]) =>
            {
                Rest::Harmless
            }
            _ => Rest::More,
        };
        left.map(weigh).max().unwrap_or(Rest::Nothing)
    }

    /// The attributes that came.
    pub(crate) fn gained_attributes(&self) -> impl Iterator<Item = AttrKind> {
        let gained = |kind: &AttrKind| self.0.contains(&format!("+attribute {}", kind.keyword()));
        AttrKind::ALL.iter().copied().filter(gained)
    }

    pub(crate) fn forget(&mut self, gained: AttrKind) {
        self.0.remove(&format!("+attribute {}", gained.keyword()));
    }
}

impl std::fmt::Display for Change {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(String::as_str)).join(", "))
    }
}

fn starts_with_any(word: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| word.starts_with(start))
}

fn is_lost_operation(word: &str) -> bool {
    word.starts_with('-') && !word.contains(' ')
}

/// The words that have lost in one place and gained in another.
fn traded<T>(counts: &BTreeMap<(String, T), i32>) -> impl Iterator<Item = &String> {
    let with_sign = |sign: i32| -> BTreeSet<_> {
        counts.iter().filter(|count| count.1.signum() == sign).map(|count| &count.0.0).collect()
    };
    (&with_sign(-1) & &with_sign(1)).into_iter()
}

impl Census {
    fn count(&mut self, module: &Module, weight: i32) {
        let mut things = Vec::new();
        for variable in module.variables.values() {
            things.push(if variable.constant { "constant" } else { "variable" }.to_owned());
        }
        for (id, function) in module.functions.iter() {
            // LLVM gives intrinsics their attributes, whatever the text says.
            if !module.name_of(id).starts_with(b"llvm.") {
                things.extend(attributes(module, &function.attrs));
            }
            let mut sorts = FxHashMap::default();
            let parents = function.parents();
            for (id, inst) in function.instructions() {
                let name = operation(module, inst);
                things.extend(decorations(module, inst, &name));
                if let (Some(sort), Some(block)) = (fixed_sort(inst, &name), parents[id]) {
                    let place = *sorts.entry(block).or_insert_with(|| place(function, block));
                    *self.placed.entry((sort.to_owned(), place)).or_default() += weight;
                }
                let source = |value: &Value| match *value {
                    Value::Inst(inst) => Some(operation(module, &function[inst])),
                    Value::Arg(_) => Some("argument".to_owned()),
                    _ => None,
                };
                inst.operands
                    .iter()
                    .filter_map(source)
                    .for_each(|used| *self.uses.entry(used).or_default() += weight);
                *self
                    .shapes
                    .entry((
                        format!("{}{name}", predicate_class(inst)),
                        shape(module, function, inst),
                    ))
                    .or_default() += weight;
                things.push(name);
            }
        }
        things.into_iter().for_each(|thing| *self.things.entry(thing).or_default() += weight);
    }
}

/// The opcode, the intrinsic, or the library function under its name for `double`. Optimizers treat both copies alike.
fn operation(module: &Module, inst: &Inst) -> String {
    let name = generator::operation_name(module, inst);
    let is_library = |name: &str| interpreter::is_library_name(name.as_bytes());
    match module.callee(inst) {
        _ if name == "memmove" => "memcpy",
        Some(callee) if module.name_of(callee).starts_with(b"llvm.") => name,
        Some(_) if is_library(name) => {
            name.strip_suffix(['f', 'l']).filter(|base| is_library(base)).unwrap_or(name)
        }
        _ => inst.op.keyword(),
    }
    .to_owned()
}

fn attributes<'a>(module: &'a Module, list: &'a AttrList) -> impl Iterator<Item = String> {
    features::attributes(module, list).map(|keyword| format!("attribute {keyword}"))
}

fn decorations<'a>(
    module: &'a Module,
    inst: &'a Inst,
    name: &'a str,
) -> impl Iterator<Item = String> {
    let flags = inst.flags.iter_names().map(|(name, _)| name.to_ascii_lowercase());
    let tail = inst.call().and_then(|call| call.tail).map(|tail| tail.keyword().to_owned());
    let kinds = inst.metadata.0.iter().map(|&(kind, _)| format!("metadata {}", &module.ctx[kind]));
    let of_call = inst.call().into_iter().flat_map(|call| attributes(module, &call.attrs));
    let atomic = matches!(inst.op, Op::Load(access) | Op::Store(access) if access.atomic.is_some());
    let flags = flags.chain(tail).chain(atomic.then(|| "atomic".to_owned()));
    flags.map(move |flag| format!("flag {flag} on {name}")).chain(kinds).chain(of_call)
}

fn predicate_class(inst: &Inst) -> &'static str {
    use IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt};
    match inst.op {
        Op::ICmp(Eq | Ne) => "equality ",
        Op::ICmp(Sgt | Sge | Slt | Sle) => "signed ",
        Op::ICmp(_) => "unsigned ",
        _ => "",
    }
}

fn fixed_sort<'a>(inst: &Inst, name: &'a str) -> Option<&'a str> {
    use BinaryOp::{SDiv, SRem, UDiv, URem};
    match inst.op {
        Op::Binary(SDiv | SRem | UDiv | URem) => Some("division"),
        Op::Load(_) | Op::Store(_) | Op::Call(_) => Some(name),
        _ => None,
    }
}

/// Whether a block is in a cycle, and whether the function can be left without passing through it.
fn place(function: &Function, block: BlockId) -> [bool; 2] {
    let reaches = |starts: &[BlockId], is_goal: &dyn Fn(BlockId) -> bool| {
        let (mut stack, mut seen) = (starts.to_vec(), EntitySet::new());
        while let Some(next) = stack.pop() {
            if is_goal(next) {
                return true;
            } else if next != block && seen.insert(next) {
                stack.extend(function.successors(next));
            }
        }
        false
    };
    let is_other_exit = |other| other != block && function.successors(other).is_empty();
    [
        reaches(function.successors(block), &|next| next == block),
        reaches(&function.layout[..1], &is_other_exit),
    ]
}

/// A digest of an instruction's details and operands, which is the same in any module.
fn shape(module: &Module, function: &Function, inst: &Inst) -> u64 {
    let operand = |value: &Value| match *value {
        Value::Inst(inst) => function[inst].op.keyword().to_owned(),
        Value::Arg(index) => index.to_string(),
        _ => value.as_const().map(|constant| ir::print_const(module, constant)).unwrap_or_default(),
    };
    let op = matches!(
        inst.op,
        Op::ICmp(_)
            | Op::FCmp(_)
            | Op::Load(_)
            | Op::Store(_)
            | Op::ExtractValue(_)
            | Op::InsertValue(_)
    );
    FxBuildHasher
        .hash_one((op.then_some(&inst.op), inst.operands.iter().map(operand).collect::<Vec<_>>()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn essence(before: &str, edits: &[(&str, &str)]) -> String {
        let after = edits.iter().fold(before.to_owned(), |text, (old, new)| text.replace(old, new));
        let [before, after] = [before, &after].map(|text| ir::read(text.as_bytes()).unwrap());
        Change::between(&before, &after).essence().to_string()
    }

    #[test]
    fn each_sort_of_change_has_its_words() {
        let plain = "define i8 @f(i8 noundef %x) {\n %r = sdiv i8 %x, 4\n ret i8 %r\n}";
        assert_eq!(essence(plain, &[("sdiv", "ashr")]), "+ashr, -sdiv");
        assert_eq!(essence(&plain.replace("i8", "i64"), &[("sdiv", "ashr")]), "+ashr, -sdiv");
        assert_eq!(essence(plain, &[("sdiv", "sdiv exact")]), "+flag exact on sdiv, given noundef");
        assert_eq!(essence(plain, &[("%x, 4", "%x, 5")]), "altered sdiv, given noundef");
        assert_eq!(essence(plain, &[("ret i8 %r", "ret i8 0")]), "given noundef, replaced sdiv");

        let guarded = "define void @f(i1 %c, float %x) {\n br i1 %c, label %a, label %b\na:\n CALL br label %b\nb:\n ret void\n}\n\
            declare float @expf(float)".replace("CALL", "call float @expf(float %x)\n");
        let hoist = [
            ("a:\n call float @expf(float %x)\n", "a:\n"),
            ("{\n", "{\n call float @expf(float %x)\n"),
        ];
        assert_eq!(essence(&guarded, &hoist), "moved exp");
    }
}
