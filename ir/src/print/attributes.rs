//! Attributes and attribute groups.

use super::Printer;
use crate::spellings::{ACCESSES, CAPTURES, FLOAT_CLASSES};
use crate::support::Support;
use crate::{
    Attr, AttrKind, AttrsId, CallingConv, Captures, Location, MemoryEffects, ModRef, Name,
};

fn access_keyword(access: ModRef) -> &'static str {
    ACCESSES[usize::from(access.bits())].0
}

impl Printer<'_> {
    /// With a space before it, unless it is the default.
    pub(super) fn calling_convention(&mut self, conv: CallingConv) -> &mut Self {
        match conv {
            CallingConv::C => self,
            CallingConv::Fast => self.put(" fastcc"),
            CallingConv::Cold => self.put(" coldcc"),
            CallingConv::Tail => self.put(" tailcc"),
            CallingConv::Other(text) => self.put(" ").verbatim(text),
        }
    }

    /// Each with a space before it.
    pub(super) fn attributes(&mut self, set: AttrsId) -> &mut Self {
        if set != AttrsId::EMPTY {
            self.ctx[set].iter().for_each(|attr| self.put(" ").attribute(attr));
        }
        self
    }

    /// A reference to the set's group. An excerpt spells the set out, less the strings that are hints.
    pub(super) fn function_attributes(&mut self, set: AttrsId) {
        match &mut self.groups {
            _ if set == AttrsId::EMPTY => {}
            Some(groups) => _ = self.out.put(" #").number(groups.insert_full(set).0 as u64),
            None => {
                let ctx = self.ctx;
                let attrs = ctx[set].iter().filter(|attr| {
                    !matches!(attr, Attr::String(..))
                        || ctx.attr_support(attr) != Support::NoMeaning
                });
                attrs.for_each(|attr| self.put(" ").attribute(attr));
            }
        }
    }

    pub(super) fn attribute_groups(&mut self) {
        for (number, set) in self.groups.clone().into_iter().flatten().enumerate() {
            self.out
                .put(if number == 0 { "\nattributes #" } else { "attributes #" })
                .number(number as u64)
                .put(" = {");
            for attr in &self.ctx[set] {
                let stack_alignment = match attr {
                    Attr::Other(text) => self.ctx[*text]
                        .strip_prefix(b"alignstack(")
                        .and_then(|rest| rest.strip_suffix(b")")),
                    _ => None,
                };
                match stack_alignment {
                    Some(bytes) => _ = self.put(" alignstack=").put(bytes),
                    None => self.put(" ").attribute(attr),
                }
            }
            self.put(" }\n");
        }
    }

    pub(super) fn attribute(&mut self, attr: &Attr) {
        self.put(attr.kind().map_or("", AttrKind::keyword));
        match attr {
            Attr::Flag(_) => {}
            Attr::Int(AttrKind::Align, bytes) => _ = self.out.put(" ").number(*bytes),
            Attr::Int(AttrKind::NoFpClass, mask) => self.float_classes(*mask),
            Attr::Int(_, number) => _ = self.out.put("(").number(*number).put(")"),
            Attr::Type(_, ty) => _ = self.put("(").ty(*ty).put(")"),
            Attr::Memory(effects) => self.memory(*effects),
            Attr::Captures { other, result } => {
                self.put("(");
                if other == result {
                    self.captures(*other);
                } else if other.is_empty() {
                    self.put("ret: ").captures(*result);
                } else {
                    self.captures(*other).put(", ret: ").captures(*result);
                }
                self.put(")");
            }
            Attr::Range(low, high) => {
                self.out.put("(").ty(self.ctx, self.ctx[*low].ty).put(" ");
                // An `i1` bound is a number here, not `true` or `false`.
                self.list([*low, *high], |printer, bound| match printer.ctx.as_signed(bound) {
                    Some(value) => _ = printer.out.display(value),
                    None => printer.constant(bound),
                });
                self.put(")");
            }
            Attr::Initializes(ranges) => {
                self.put("(").list(ranges, |printer, (start, end)| {
                    _ = printer.out.display(format_args!("({start}, {end})"))
                });
                self.put(")");
            }
            Attr::Other(text) => _ = self.verbatim(*text),
            Attr::String(key, Name::EMPTY) => _ = self.string(*key),
            Attr::String(key, value) => _ = self.string(*key).put("=").string(*value),
        }
    }

    fn float_classes(&mut self, mut mask: u64) {
        let mut separator = "(";
        for &(keyword, class) in FLOAT_CLASSES {
            if mask & class == class {
                self.put(separator).put(keyword);
                (mask, separator) = (mask & !class, " ");
            }
        }
        self.put(if separator == "(" { "()" } else { ")" });
    }

    fn memory(&mut self, effects: MemoryEffects) {
        let default = effects.get(Location::Other);
        let shows_default = !default.is_empty() || effects == MemoryEffects::NONE;
        let exceptions = Location::ALL.iter().filter(|&&location| effects.get(location) != default);
        self.put("(").list(
            shows_default.then_some(&Location::Other).into_iter().chain(exceptions),
            |printer, &location| {
                if location != Location::Other {
                    printer.put(location.keyword()).put(": ");
                }
                printer.put(access_keyword(effects.get(location)));
            },
        );
        self.put(")");
    }

    fn captures(&mut self, mut parts: Captures) -> &mut Self {
        if parts.is_empty() {
            return self.put("none");
        }
        let mut take = |part| parts.contains(part).then(|| parts.remove(part)).is_some();
        self.list(CAPTURES.iter().filter(|entry| take(entry.1)), |printer, entry| {
            _ = printer.put(entry.0)
        })
    }
}
