//! Attributes and metadata: what each is to a proof, and those that bear on a value.

use ir::support::Support;
use ir::{Attr, AttrKind, AttrList, AttrsId, Inst, Md, Module, Name, TypeId, print_attr};

use super::Run;
use crate::ops::int;
use crate::value::{Encoded, Lanes, kinds};

/// What a proof makes of an attribute.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    NoMeaning,
    /// Encoded wherever it stands.
    Exact,
    /// Caller and callee must agree on it.
    Abi,
    /// A promise about what a call does, which is checked in the functions that are inlined.
    Checked,
    /// It asks something of the caller or of the machine only.
    Given,
    /// Any other promise.
    Unchecked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Position {
    Function,
    Result,
    Param(usize),
}

fn role(module: &Module, position: Position, attr: &Attr) -> Encoded<Role> {
    use AttrKind::*;
    let (ctx, support) = (&module.ctx, module.ctx.attr_support(attr));
    let refused = || Err(format!("the attribute {}", print_attr(module, attr)));
    let name = ctx.attr_name(attr).1;
    Ok(match (attr.kind(), position) {
        _ if support == Support::NoMeaning => Role::NoMeaning,
        _ if support == Support::Unmodelled => return refused(),
        (Some(WillReturn | NoUnwind | NoReturn), Position::Function) => Role::Exact,
        (
            Some(
                NoUndef
                | NonNull
                | Align
                | Range
                | NoFpClass
                | Dereferenceable
                | DereferenceableOrNull,
            ),
            Position::Result | Position::Param(_),
        ) => Role::Exact,
        (Some(SignExt | ZeroExt | InReg | StructRet), _) => Role::Abi,
        (
            Some(Memory | MustProgress | NoFree | NoSync | NoRecurse | NoCallback),
            Position::Function,
        ) => Role::Checked,
        (
            Some(ReadNone | ReadOnly | WriteOnly | NoAlias | Captures | Returned | NoFree),
            Position::Param(_),
        ) => Role::Checked,
        (Some(Writable | DeadOnReturn | DeadOnUnwind | NoBuiltin), _) => Role::Given,
        (Some(NoAlias | Initializes | Speculatable | Builtin), _) => Role::Unchecked,
        (Some(_), _) => return refused(),
        (None, _) => match (attr, name) {
            (&Attr::String(_, value), b"denormal-fp-math" | b"denormal-fp-math-f32") => {
                match &ctx[value][..] as &[u8] {
                    b"ieee" | b"ieee,ieee" => Role::NoMeaning,
                    _ => return refused(),
                }
            }
            (Attr::String(..), _) if support == Support::Tolerated => Role::Given,
            (Attr::Other(_), b"vscale_range") => Role::Given,
            (Attr::Other(_), b"noext") => Role::Abi,
            _ if matches!(support, Support::Played | Support::Promise)
                || name == b"nocreateundeforpoison" =>
            {
                Role::Unchecked
            }
            _ => return refused(),
        },
    })
}

/// All that is said of one call: by the call itself, and by the callee.
pub(crate) struct Signature<'a> {
    pub(super) module: &'a Module,
    pub(super) lists: Vec<&'a AttrList>,
}

impl<'a> Signature<'a> {
    pub fn of(module: &'a Module, function: ir::FuncId) -> Self {
        Self { module, lists: vec![&module.functions[function].attrs] }
    }

    pub(super) fn at(&self, position: Position) -> impl Iterator<Item = &'a Attr> + Clone {
        self.lists.iter().flat_map(move |list| {
            let set: AttrsId = match position {
                Position::Function => list.function,
                Position::Result => list.result,
                Position::Param(index) => list.param(index),
            };
            &self.module.ctx[set]
        })
    }

    pub(super) fn has(&self, position: Position, kind: AttrKind) -> bool {
        self.at(position).any(|attr| attr.kind() == Some(kind))
    }

    pub fn is_noundef(&self, param: usize) -> bool {
        self.has(Position::Param(param), AttrKind::NoUndef)
    }

    pub(super) fn effects(&self) -> ir::MemoryEffects {
        let each = self.lists.iter().map(|list| self.module.ctx.memory_effects(list.function));
        each.fold(ir::MemoryEffects::ANY, ir::MemoryEffects::intersect)
    }

    /// The attributes with these roles, sorted, as text that can be compared across modules.
    /// Fails if any attribute is not encoded.
    pub(super) fn listed(&self, roles: &[Role]) -> Encoded<Vec<String>> {
        let params = self.lists.iter().map(|list| list.params().len()).max().unwrap_or(0);
        let mut listed = Vec::new();
        for position in [Position::Function, Position::Result]
            .into_iter()
            .chain((0..params).map(Position::Param))
        {
            for attr in self.at(position) {
                if roles.contains(&role(self.module, position, attr)?) {
                    listed.push(self.spell(position, attr));
                }
            }
        }
        listed.sort();
        listed.dedup();
        Ok(listed)
    }

    pub(super) fn spell(&self, position: Position, attr: &Attr) -> String {
        let attr = print_attr(self.module, attr);
        match position {
            Position::Function => attr,
            Position::Result => format!("{attr} on a result"),
            Position::Param(index) => format!("{attr} on parameter {index}"),
        }
    }

    pub fn abi(&self) -> Encoded<Vec<String>> {
        self.listed(&[Role::Abi])
    }
}

impl<'a> Run<'a> {
    /// An argument or a result, once it has passed its attributes.
    pub(super) fn constrain<'b>(
        &mut self,
        attrs: impl Iterator<Item = &'b Attr> + Clone,
        ty: TypeId,
        mut lanes: Lanes<'a>,
    ) -> Encoded<Lanes<'a>> {
        use AttrKind::*;
        for (lane, kind) in lanes.iter_mut().zip(kinds(self.module, ty)?) {
            for attr in attrs.clone() {
                let breaks = match (attr, kind.format()) {
                    (Attr::Flag(NonNull), _) => self.is_null(*lane),
                    (&Attr::Int(Align, align), _) if kind.is_pointer() => {
                        self.is_misaligned(*lane, align)
                    }
                    (&Attr::Int(NoFpClass, mask), Some(format)) => {
                        format.in_classes(lane.bits, mask)
                    }
                    (&Attr::Range(low, high), _) => !int::in_range(
                        lane.bits,
                        self.constant(low)?[0].bits,
                        self.constant(high)?[0].bits,
                    ),
                    _ => continue,
                };
                lane.poison |= breaks;
            }
            let is_strict = |attr: &Attr| {
                matches!(attr.kind(), Some(NoUndef | Dereferenceable | DereferenceableOrNull))
            };
            if attrs.clone().any(is_strict) {
                *lane = self.well_defined(*lane);
            }
            for attr in attrs.clone() {
                if let Attr::Int(kind @ (Dereferenceable | DereferenceableOrNull), bytes) = *attr {
                    let excused = if kind == Dereferenceable {
                        self.terms.bool(false)
                    } else {
                        self.is_null(*lane)
                    };
                    let valid = self.is_dereferenceable(
                        *lane,
                        self.length(bytes.min((1 << (lane.bits.width() - 1)) + 1)),
                    );
                    self.undefined_if(!valid & !excused);
                }
            }
        }
        Ok(lanes)
    }

    /// The result of an instruction, once it has passed its metadata.
    pub(super) fn metadata(&mut self, inst: &Inst, mut lanes: Lanes<'a>) -> Encoded<Lanes<'a>> {
        let ctx = &self.module.ctx;
        let mut attrs = Vec::new();
        for &(kind, node) in &inst.metadata.0 {
            let operands = ctx.tuple_operands(node);
            let number = operands.first().and_then(|&operand| ctx.md_u64(operand));
            match (kind, number) {
                (Name::RANGE, _) => {
                    let mut bounds = Vec::new();
                    for operand in operands {
                        let Md::Const(bound) = *operand else { return Err("such a !range".into()) };
                        bounds.push(self.constant(bound)?[0].bits);
                    }
                    for lane in &mut lanes {
                        let ranges = bounds.as_chunks().0.iter();
                        lane.poison |= !self
                            .terms
                            .any(ranges.map(|&[low, high]| int::in_range(lane.bits, low, high)));
                    }
                }
                (Name::NONNULL, _) => attrs.push(Attr::Flag(AttrKind::NonNull)),
                (Name::NOUNDEF, _) => attrs.push(Attr::Flag(AttrKind::NoUndef)),
                (Name::ALIGN, Some(align)) => attrs.push(Attr::Int(AttrKind::Align, align)),
                (Name::LOOP, _) => {
                    for property in self.loop_properties(inst) {
                        let has_meaning = ctx.metadata_support(property) != Support::NoMeaning;
                        if has_meaning && ctx[property] != "llvm.loop.mustprogress" {
                            self.unchecked(&format!("!{}", &ctx[property]));
                        }
                    }
                }
                _ => match ctx.metadata_support(kind) {
                    Support::NoMeaning => {}
                    Support::Unmodelled => return Err(format!("!{}", &ctx[kind])),
                    _ => self.unchecked(&format!("!{}", &ctx[kind])),
                },
            }
        }
        if attrs.is_empty() { Ok(lanes) } else { self.constrain(attrs.iter(), inst.ty, lanes) }
    }

    /// The names of the properties in an instruction's `!llvm.loop`.
    pub(super) fn loop_properties(&self, inst: &Inst) -> Vec<Name> {
        let ctx = &self.module.ctx;
        let properties =
            inst.metadata.get(Name::LOOP).into_iter().flat_map(|node| ctx.tuple_operands(node));
        let names = properties.filter_map(|property| match *property {
            Md::Node(node) if let [Md::String(name), ..] = ctx.tuple_operands(node) => Some(*name),
            _ => None,
        });
        names.collect()
    }

    pub(super) fn must_progress(&self, latch: &Inst) -> bool {
        self.loop_properties(latch)
            .into_iter()
            .any(|name| self.module.ctx[name] == "llvm.loop.mustprogress")
    }
}
