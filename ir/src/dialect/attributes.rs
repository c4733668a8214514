//! Attributes that a release lacks or spells differently.

use rustc_hash::FxHashMap;

use crate::spellings::{attribute, attribute_keyword};
use crate::{Attr, AttrKind, AttrsId, Context, Location, MemoryEffects, ModRef, Module};

pub(super) fn downgrade(module: &mut Module, release: u8) {
    let mut known = FxHashMap::default();
    let mut set = |set: AttrsId| {
        *known.entry(set).or_insert_with(|| downgrade_set(&mut module.ctx, set, release))
    };
    for id in module.functions.ids().collect::<Vec<_>>() {
        let function = &mut module.functions[id];
        function.attrs = function.attrs.map_sets(&mut set);
        for call in function.insts.values_mut().filter_map(|inst| inst.call_mut()) {
            call.attrs = call.attrs.map_sets(&mut set);
        }
    }
}

fn downgrade_set(ctx: &mut Context, set: AttrsId, release: u8) -> AttrsId {
    let (old, mut attrs) = (ctx[set].to_vec(), Vec::new());
    for attr in old {
        let keyword = match attr {
            Attr::Other(text) => attribute_keyword(&ctx[text]),
            _ => attr.kind().map_or("", AttrKind::keyword),
        };
        match attr {
            Attr::Memory(effects) if release < 16 => {
                attrs.extend(
                    legacy_memory(older_locations(effects, release))
                        .map(|word| Attr::Other(ctx.intern_name(word))),
                );
            }
            Attr::Memory(effects) => attrs.push(Attr::Memory(older_locations(effects, release))),
            Attr::Captures { other, result } if release < 21 && (other | result).is_empty() => {
                attrs.push(Attr::Other(ctx.intern_name("nocapture")));
            }
            _ if keyword == "uwtable" && release < 15 => {
                attrs.push(Attr::Other(ctx.intern_name("uwtable")))
            }
            _ if attribute(keyword).is_some_and(|(_, since)| release < since) => {}
            _ => attrs.push(attr),
        }
    }
    ctx.intern_attrs(attrs)
}

/// Folds the kinds of memory that the release does not tell apart into those that held them then.
fn older_locations(mut effects: MemoryEffects, release: u8) -> MemoryEffects {
    use Location::*;
    let newer = [(Errno, Other, 21), (Target0, Inaccessible, 22), (Target1, Inaccessible, 22)];
    let lacking = || newer.iter().filter(|entry| release < entry.2);
    let default = effects.get(Other);
    for &(location, holder, _) in lacking() {
        if effects.get(location) != default {
            effects = effects.with(holder, effects.get(holder) | effects.get(location));
        }
    }
    // What has the default access is not printed.
    lacking().fold(effects, |effects, entry| effects.with(entry.0, effects.get(Other)))
}

/// The closest that the attributes before `memory(...)` come, without promising more.
fn legacy_memory(effects: MemoryEffects) -> impl Iterator<Item = &'static str> {
    let access = match effects.anywhere() {
        ModRef::READ => Some("readonly"),
        ModRef::WRITE => Some("writeonly"),
        access => access.is_empty().then_some("readnone"),
    };
    let touches = |location| !effects.get(location).is_empty();
    let place = match [Location::Other, Location::Argument, Location::Inaccessible].map(touches) {
        [false, true, false] => Some("argmemonly"),
        [false, false, true] => Some("inaccessiblememonly"),
        [false, true, true] => Some("inaccessiblemem_or_argmemonly"),
        _ => None,
    };
    place.into_iter().chain(access)
}
