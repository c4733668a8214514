//! The printer. It writes what LLVM would, and also copes with modules that are not valid, since
//! those are what a finding has to show.

mod attributes;
mod constants;
mod globals;
mod instructions;
mod locals;
mod metadata;

use cranelift_entity::SecondaryMap;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::read::is_name_byte;
use crate::{
    AttrsId, BlockId, ConstId, Context, Dialect, FuncId, GlobalId, InstId, MdId, Module, Name,
    Type, TypeId, Value,
};
use locals::Locals;

/// The module in the spelling of LLVM 22.
pub fn print(module: &Module) -> String {
    print_as(module, Dialect::LATEST)
}

/// Prints a module that holds nothing but what `dialect` has.
pub(crate) fn print_as(module: &Module, dialect: Dialect) -> String {
    let mut printer =
        Printer { dialect, groups: Some(IndexSet::default()), ..Printer::new(module) };
    printer.out.0.reserve(48 * module.instruction_count() + 1024);
    printer.whole_module();
    printer.out.finish()
}

/// One function, for people to read: its attributes and metadata are in place, less most hints.
pub fn print_function(module: &Module, function: FuncId) -> String {
    Printer::excerpt(module, None, |printer| printer.function(function))
}

/// One global of any sort, for people to read.
pub fn print_definition(module: &Module, global: GlobalId) -> String {
    Printer::excerpt(module, None, |printer| match global {
        GlobalId::Function(id) => printer.function(id),
        GlobalId::Variable(id) => printer.variable(id),
        GlobalId::Alias(id) => printer.alias(id),
    })
}

/// One instruction, without indentation or debug records. Takes time in proportion to its function.
pub fn print_inst(module: &Module, function: FuncId, inst: InstId) -> String {
    Printer::excerpt(module, Some(function), |printer| printer.instruction(inst))
}

/// An operand without its type: `%x`, `%3`, `42`. Takes time in proportion to its function.
pub(crate) fn print_value(module: &Module, function: FuncId, value: Value) -> String {
    Printer::excerpt(module, Some(function), |printer| printer.value(value))
}

/// A block as an operand: `%entry`, `%3`. Takes time in proportion to its function.
pub(crate) fn print_block(module: &Module, function: FuncId, block: BlockId) -> String {
    Printer::excerpt(module, Some(function), |printer| printer.block_name(block))
}

pub fn print_attr(module: &Module, attr: &crate::Attr) -> String {
    Printer::excerpt(module, None, |printer| printer.attribute(attr))
}

/// A constant without its type.
pub fn print_const(module: &Module, constant: ConstId) -> String {
    Printer::excerpt(module, None, |printer| printer.constant(constant))
}

/// `@name`, quoted if need be, or `@0`.
pub fn print_global(module: &Module, global: impl Into<GlobalId>) -> String {
    Printer::excerpt(module, None, |printer| printer.global_name(global.into()))
}

pub fn print_type(ctx: &Context, ty: TypeId) -> String {
    let mut out = Text::default();
    out.ty(ctx, ty);
    out.finish()
}

/// Output, with the pieces that need no more than a context.
#[derive(Default)]
struct Text(Vec<u8>);

impl Text {
    fn finish(self) -> String {
        String::from_utf8(self.0)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    }

    #[inline]
    fn put(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.0.extend_from_slice(text.as_ref());
        self
    }

    fn display(&mut self, value: impl std::fmt::Display) -> &mut Self {
        use std::io::Write;
        write!(self.0, "{value}").expect("writing to a vector cannot fail");
        self
    }

    /// Several times quicker than `display`, and most of a module is numbers.
    fn number(&mut self, value: impl Into<u64>) -> &mut Self {
        self.put(itoa::Buffer::new().format(value.into()))
    }

    fn escaped(&mut self, text: &[u8], is_plain: impl Fn(u8) -> bool) -> &mut Self {
        const HEX: &[u8; 16] = b"0123456789ABCDEF";
        for &byte in text {
            if is_plain(byte) {
                self.0.push(byte);
            } else {
                self.put([b'\\', HEX[usize::from(byte >> 4)], HEX[usize::from(byte & 15)]]);
            }
        }
        self
    }

    fn string(&mut self, text: &[u8]) -> &mut Self {
        self.put("\"")
            .escaped(text, |byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\')
            .put("\"")
    }

    /// A name without its sign.
    fn name(&mut self, text: &[u8]) -> &mut Self {
        let is_plain = text.first().is_some_and(|first| !first.is_ascii_digit())
            && text.iter().all(|&byte| is_name_byte(byte) && byte != b'$');
        if is_plain { self.put(text) } else { self.string(text) }
    }

    fn address_space(&mut self, space: u32) -> &mut Self {
        self.put(" addrspace(").number(space).put(")")
    }

    fn ty(&mut self, ctx: &Context, ty: TypeId) -> &mut Self {
        match &ctx[ty] {
            Type::Void => self.put("void"),
            Type::Int(width) => self.put("i").number(*width),
            Type::Float(kind) => self.put(kind.keyword()),
            Type::Ptr(0) => self.put("ptr"),
            Type::Ptr(space) => self.put("ptr").address_space(*space),
            Type::Array { len, element } => {
                self.put("[").number(*len).put(" x ").ty(ctx, *element).put("]")
            }
            Type::Vector { len, element, scalable } => self
                .put(if *scalable { "<vscale x " } else { "<" })
                .number(*len)
                .put(" x ")
                .ty(ctx, *element)
                .put(">"),
            Type::Struct(body) => self.struct_body(ctx, body),
            Type::Named { name, numbered: true } => self.put("%").put(&ctx[*name]),
            Type::Named { name, numbered: false } => self.put("%").name(&ctx[*name]),
            Type::Function(signature) => {
                self.ty(ctx, signature.result).put(" (").types(ctx, &signature.params);
                self.ellipsis(signature.variadic, signature.params.is_empty()).put(")")
            }
            Type::Label => self.put("label"),
            Type::Metadata => self.put("metadata"),
            Type::Token => self.put("token"),
            Type::Other(text) => self.put(&ctx[*text]),
        }
    }

    fn types(&mut self, ctx: &Context, types: &[TypeId]) -> &mut Self {
        for (index, &ty) in types.iter().enumerate() {
            self.comma(index).ty(ctx, ty);
        }
        self
    }

    fn struct_body(&mut self, ctx: &Context, body: &crate::StructBody) -> &mut Self {
        let (open, close) = braces(body.packed, body.fields.is_empty());
        self.put(open).types(ctx, &body.fields).put(close)
    }

    fn ellipsis(&mut self, variadic: bool, is_first: bool) -> &mut Self {
        if variadic { self.put(if is_first { "..." } else { ", ..." }) } else { self }
    }

    /// What stands before the item of a list with this index.
    fn comma(&mut self, index: usize) -> &mut Self {
        if index == 0 { self } else { self.put(", ") }
    }
}

fn braces(packed: bool, is_empty: bool) -> (&'static str, &'static str) {
    match (packed, is_empty) {
        (false, false) => ("{ ", " }"),
        (false, true) => ("{", "}"),
        (true, false) => ("<{ ", " }>"),
        (true, true) => ("<{", "}>"),
    }
}

struct Printer<'a> {
    module: &'a Module,
    ctx: &'a Context,
    dialect: Dialect,
    out: Text,
    /// The numbers of the globals that have no name, once one is met.
    global_numbers: Option<FxHashMap<GlobalId, u32>>,
    /// `None` in an excerpt, which has its attributes and metadata in place.
    groups: Option<IndexSet<AttrsId, FxBuildHasher>>,
    /// One more than each node's number, and the nodes in that order.
    node_numbers: SecondaryMap<MdId, u32>,
    nodes: Vec<MdId>,
    /// The kinds of debug record that were printed as calls.
    debug_intrinsics: Vec<Name>,
    locals: Locals<'a>,
    /// The names in other functions, for `blockaddress`.
    foreign_locals: FxHashMap<FuncId, Locals<'a>>,
}

impl<'a> Printer<'a> {
    fn new(module: &'a Module) -> Self {
        Self {
            module,
            ctx: &module.ctx,
            dialect: Dialect::LATEST,
            out: Text::default(),
            global_numbers: None,
            groups: None,
            node_numbers: SecondaryMap::new(),
            nodes: Vec::new(),
            debug_intrinsics: Vec::new(),
            locals: Locals::default(),
            foreign_locals: FxHashMap::default(),
        }
    }

    fn excerpt(
        module: &'a Module,
        function: Option<FuncId>,
        write: impl FnOnce(&mut Self),
    ) -> String {
        let mut printer = Self::new(module);
        if let Some(function) = function {
            printer.locals.enter(&module.ctx, &module.functions[function]);
        }
        write(&mut printer);
        printer.out.finish()
    }

    fn is_excerpt(&self) -> bool {
        self.groups.is_none()
    }

    #[inline]
    fn put(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.out.put(text);
        self
    }

    fn ty(&mut self, ty: TypeId) -> &mut Self {
        self.out.ty(self.ctx, ty);
        self
    }

    /// An interned name as it is.
    fn verbatim(&mut self, text: Name) -> &mut Self {
        self.put(&self.ctx[text])
    }

    fn string(&mut self, text: Name) -> &mut Self {
        self.out.string(&self.ctx[text]);
        self
    }

    fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            self.out.comma(index);
            write(self, item);
        }
        self
    }
}
