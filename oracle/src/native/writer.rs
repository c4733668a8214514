//! The text of a driver: a `main` that makes the input's calls, and a stub for each unknown function.

use std::collections::BTreeMap;

use interpreter::{Callee, Origin};
use ir::{AttrKind, AttrsId, CallingConv, Function, Module, TypeId};

use super::quote;
use crate::input::{Contents, Datum, Input, Scalar, Sort};
use crate::pair::interface::{Role, SOURCE};
use crate::pair::library::is_known_to_optimizers;
use crate::pair::names::escape;
use crate::report::Kind;
use crate::runner::PairRunner;
use crate::world::Difference;
use crate::world::layout::LARGEST_BUFFER;
use crate::world::trace::{Action, CallEvent, Event, Reply, Via};

/// The text of each global of the driver, by its name. `runner` must have just run `input`.
pub(super) fn write_driver(
    runner: &PairRunner<'_>,
    input: &Input,
    difference: &Difference,
) -> Option<BTreeMap<Vec<u8>, String>> {
    let mut writer = Writer {
        runner,
        input,
        kind: difference.kind,
        globals: BTreeMap::new(),
        body: String::new(),
        temporaries: 0,
    };
    writer.observer(difference.parties[SOURCE].cell)?;
    writer.world()?;
    Some(writer.globals)
}

/// Writes the driver. Each method gives `None` for what it cannot express.
struct Writer<'a, 'm> {
    runner: &'a PairRunner<'m>,
    input: &'a Input,
    kind: Kind,
    /// The text of each global, by its name.
    globals: BTreeMap<Vec<u8>, String>,
    /// The function being written.
    body: String,
    temporaries: u32,
}

impl Writer<'_, '_> {
    fn line(&mut self, text: impl AsRef<str>) {
        self.body += &format!("  {}\n", text.as_ref());
    }

    fn value(&mut self, text: impl AsRef<str>) -> String {
        self.temporaries += 1;
        let name = format!("%v{}", self.temporaries);
        self.line(format!("{name} = {}", text.as_ref()));
        name
    }

    /// Adds a global unless there is one, and gives its operand. `NAME` in `text` stands for that.
    fn global(&mut self, name: impl AsRef<[u8]>, text: &str) -> String {
        let name = name.as_ref();
        let plain = name.iter().all(|&byte| byte.is_ascii_alphanumeric() || b"._".contains(&byte))
            && !name.first().is_none_or(u8::is_ascii_digit);
        let operand = format!("@{}", if plain { escape(name) } else { quote(name) });
        self.globals.entry(name.to_vec()).or_insert_with(|| text.replacen("NAME", &operand, 1));
        operand
    }

    fn define(&mut self, name: impl AsRef<[u8]>, head: &str) {
        let text = format!("define {head} {{\n{}}}", std::mem::take(&mut self.body));
        self.globals.remove(name.as_ref());
        self.global(name, &text);
    }

    fn errno(&mut self) -> String {
        let function = self.global("__errno_location", "declare ptr NAME()");
        self.value(format!("call ptr {function}()"))
    }

    fn constant(&mut self, bytes: &[u8]) -> String {
        let text = format!("NAME = private constant [{} x i8] c{}", bytes.len(), quote(bytes));
        self.global(format!("driver.bytes{}", self.globals.len()), &text)
    }

    /// Prints a line with the bits of some values, and leaves errno as it was.
    fn print(&mut self, label: &str, values: &[(Sort, String)]) {
        let (mut format, mut arguments) = (label.replace('%', "%%"), String::new());
        for (sort, value) in values {
            let (ty, width) = (sort.name(), sort.width());
            // An address differs from run to run.
            let (bits, width) = match sort {
                Sort::Ptr(_) => (self.value(format!("icmp ne ptr {value}, null")), 1),
                _ => (self.value(format!("bitcast {ty} {value} to i{width}")), width),
            };
            let cast = ["zext", "bitcast", "trunc"][(width.cmp(&64) as isize + 1) as usize];
            arguments += &format!(", i64 {}", self.value(format!("{cast} i{width} {bits} to i64")));
            format += if let Sort::Int(_) = sort { " %llu" } else { " %#llx" };
        }
        let (errno, format) = (self.errno(), self.constant(format!("{format}\n\0").as_bytes()));
        let saved = self.value(format!("load i32, ptr {errno}"));
        let printf = self.global("printf", "declare i32 NAME(ptr, ...)");
        self.value(format!("call i32 (ptr, ...) {printf}(ptr {format}{arguments})"));
        self.line(format!("store i32 {saved}, ptr {errno}"));
    }

    /// Defines `driver.observe`, which prints errno or the bytes that differ, if that is the matter.
    fn observer(&mut self, cell: Option<(Origin, u64, u64)>) -> Option<()> {
        if self.kind == Kind::Errno {
            let errno = self.errno();
            let value = self.value(format!("load i32, ptr {errno}"));
            self.print("errno", &[(Sort::Int(32), value)]);
        }
        if let Some((origin, offset, size)) = cell {
            let (object, sort) = (self.object(origin)?, Sort::Int(8 * size.min(8) as u32));
            let value = self.value(format!(
                "load {}, ptr {}, align 1",
                sort.name(),
                offset_by(&object, offset as i64)
            ));
            self.print(&format!("{object}+{offset} holds"), &[(sort, value)]);
        }
        self.line("ret void");
        self.define("driver.observe", "internal void NAME()");
        Some(())
    }

    fn object(&mut self, origin: Origin) -> Option<String> {
        let source = self.runner.interface.modules[SOURCE];
        match origin {
            Origin::Buffer(key) => {
                let size = self.input.buffers.get(key as usize)?.size;
                Some(self.global(
                    format!("driver.buffer{key}"),
                    &format!("NAME = internal global [{size} x i8] zeroinitializer, align 64"),
                ))
            }
            Origin::Variable(id) => self.shared(&escape(source.name_of(id))),
            _ => None,
        }
    }

    fn shared(&mut self, name: &str) -> Option<String> {
        let interface = self.runner.interface;
        let global = &interface.shared[interface.shared_index(name)?];
        let (module, id) = (interface.modules[global.side], global.ids[global.side]?);
        let storage =
            if module.symbol(id).thread_local.is_some() { "thread_local global" } else { "global" };
        let text = match global.role {
            Role::Function => "declare void NAME()".into(),
            _ if module.is_declaration(id) => {
                format!("NAME = {storage} [{} x i8] zeroinitializer, align 64", global.size)
            }
            _ => format!("NAME = external {storage} i8"),
        };
        Some(self.global(module.name_of(id), &text))
    }

    /// A scalar as an operand, without its type.
    fn scalar(&mut self, scalar: &Scalar) -> Option<String> {
        Some(match scalar.value {
            Datum::Buffer(key, offset) => offset_by(&self.object(Origin::Buffer(key))?, offset),
            Datum::Global(ref name, offset) => offset_by(&self.shared(name)?, offset),
            Datum::Stray(..) => return None,
            Datum::Callback(key) => {
                self.global(format!("driver.callback{key}"), "define void NAME() {\n  ret void\n}")
            }
            Datum::Bits(bits) if scalar.sort.format().is_some() => {
                format!("bitcast (i{} {bits} to {})", scalar.sort.width(), scalar.sort.name())
            }
            _ => crate::input::text::scalar_text(scalar),
        })
    }

    fn store(&mut self, scalar: &Scalar, pointer: &str) -> Option<()> {
        let value = self.scalar(scalar)?;
        self.line(format!("store {} {value}, ptr {pointer}, align 1", scalar.sort.name()));
        Some(())
    }

    fn fill(&mut self, object: &str, size: u64, contents: &Contents) -> Option<()> {
        let bytes = contents.fill.bytes(size.min(LARGEST_BUFFER));
        if !bytes.is_empty() {
            let memcpy =
                self.global("llvm.memcpy.p0.p0.i64", "declare void NAME(ptr, ptr, i64, i1)");
            let from = self.constant(&bytes);
            self.line(format!(
                "call void {memcpy}(ptr {object}, ptr {from}, i64 {}, i1 false)",
                bytes.len()
            ));
        }
        contents.cells.iter().try_for_each(|(offset, scalar)| {
            self.store(scalar, &offset_by(object, (*offset).into()))
        })
    }

    /// Calls a function that the source exports.
    fn call(&mut self, function: &Function, args: &[Scalar]) -> Option<()> {
        let source = self.runner.interface.modules[SOURCE];
        let (result, params) = prototype(source, function)?;
        let name =
            &source.ctx[function.symbol.name.filter(|_| !function.symbol.linkage.is_local())?];
        let operand = self.global(name, &format!("declare {result} NAME({})", params.join(", ")));
        let args = params
            .iter()
            .zip(args)
            .map(|(param, arg)| Some(format!("{param} {}", self.scalar(arg)?)));
        let call =
            format!("call {result} {operand}({})", args.collect::<Option<Vec<_>>>()?.join(", "));
        match Sort::of_type(source, function.result) {
            Some(sort) if self.kind == Kind::Value => {
                let value = self.value(call);
                self.print(&format!("{operand} returns"), &[(sort, value)]);
            }
            Some(_) => drop(self.value(call)),
            None => self.line(call),
        }
        self.line("call void @driver.observe()");
        Some(())
    }

    fn act(&mut self, actions: &[Action]) -> Option<()> {
        for action in actions {
            match *action {
                Action::Store { via: Via { pointer, argument }, offset, ref value } => {
                    let address = match argument {
                        Some(index) => Some(self.value(format!(
                            "getelementptr i8, ptr %a{index}, i64 {}",
                            offset.wrapping_sub(pointer.offset)
                        ))),
                        None => self
                            .object(self.runner.source().object(pointer.object).origin)
                            .map(|object| offset_by(&object, offset)),
                    };
                    address.and_then(|address| self.store(value, &address));
                }
                Action::Free(_) | Action::LongJump(..) => return None,
                Action::SetErrno(value) => {
                    let errno = self.errno();
                    self.line(format!("store i32 {value}, ptr {errno}"));
                }
                Action::CallBack { function, ref args } => {
                    self.call(&self.runner.interface.modules[SOURCE].functions[function], args)?
                }
            }
        }
        Some(())
    }

    /// Defines an unknown function, whose n-th call does what the n-th of `events` did.
    fn stub(
        &mut self,
        module: &Module,
        function: &Function,
        events: &[&CallEvent],
        is_observed: bool,
    ) -> Option<()> {
        let name = &module.ctx[function.symbol.name?];
        let Some((result, params)) = prototype(module, function) else {
            self.line("unreachable");
            self.define(name, "void NAME()");
            return Some(());
        };
        if is_observed && self.kind == Kind::Events {
            let sorts = function.params.iter().filter_map(|param| Sort::of_type(module, param.ty));
            let args: Vec<_> =
                sorts.zip(0..).map(|(sort, index)| (sort, format!("%a{index}"))).collect();
            self.print(&format!("call of @{}", escape(name)), &args);
        }
        if is_observed {
            self.line("call void @driver.observe()");
        }
        let counter = self
            .global(format!("driver.calls{}", self.globals.len()), "NAME = internal global i32 0");
        let count = self.value(format!("load i32, ptr {counter}"));
        let next = self.value(format!("add i32 {count}, 1"));
        self.line(format!("store i32 {next}, ptr {counter}"));
        let cases: String =
            (0..events.len()).map(|index| format!(" i32 {index}, label %call{index}")).collect();
        self.line(format!("switch i32 {count}, label %other [{cases} ]"));
        let ty = Sort::of_type(module, function.result).map(Sort::name);
        let ret =
            |value: &str| ty.as_ref().map_or("ret void".into(), |ty| format!("ret {ty} {value}"));
        for (index, event) in events.iter().enumerate() {
            self.body += &format!("call{index}:\n");
            self.act(&event.actions)?;
            let value = match event.reply {
                Reply::Scalars(ref scalars) => {
                    scalars.first().map_or(Some(String::new()), |scalar| self.scalar(scalar))?
                }
                Reply::Argument(index) => format!("%a{index}"),
                Reply::Fresh(size) => self.global(
                    format!("driver.fresh{}", self.globals.len()),
                    &format!("NAME = internal global [{size} x i8] zeroinitializer, align 64"),
                ),
                Reply::Unwind => return None,
                Reply::Never => {
                    let exit = self.global("exit", "declare void NAME(i32)");
                    self.line(format!("call void {exit}(i32 0)"));
                    "poison".into()
                }
            };
            self.line(ret(&value));
        }
        self.body += "other:\n";
        self.line(ret("zeroinitializer"));
        let params = params.iter().zip(0..).map(|(param, index)| format!("{param} %a{index}"));
        let more = module.ctx.signature(function.signature)?.variadic.then(|| "...".to_owned());
        self.define(
            name,
            &format!("{result} NAME({})", params.chain(more).collect::<Vec<_>>().join(", ")),
        );
        Some(())
    }

    /// Defines everything that the modules only declare, and `main`.
    fn world(&mut self) -> Option<()> {
        let (PairRunner { interface, trace, .. }, input) = (self.runner, self.input);
        let source = interface.modules[SOURCE];
        for module in interface.modules {
            for (id, function) in module.functions.iter() {
                let name = module.name_of(id);
                let key = crate::world::callee::key_of(module, Callee::Function(id));
                let unknown = function.is_declaration()
                    && !name.starts_with(b"llvm.")
                    && !is_known_to_optimizers(name)
                    && !is_runtime_name(name);
                if (unknown || trace.unobservable.contains_key(&key))
                    && !self.globals.get(&**name).is_some_and(|text| text.starts_with("define"))
                {
                    let calls = trace.events.iter().filter_map(|event| {
                        if let Event::Call(call) = event { Some(&**call) } else { None }
                    });
                    let events: Vec<_> = calls.filter(|call| call.key == key).collect();
                    self.stub(
                        module,
                        function,
                        &events,
                        trace.unobservable.get(&key) != Some(&true),
                    )?;
                }
            }
        }
        for global in interface.shared.iter().filter(|global| {
            global.role == Role::Foreign && !is_runtime_name(global.name.as_bytes())
        }) {
            self.shared(&global.name)?;
        }
        if input.calls.first()?.program {
            return Some(());
        }

        for (buffer, key) in input.buffers.iter().zip(0..) {
            let object = self.object(Origin::Buffer(key))?;
            self.fill(&object, buffer.size.into(), &buffer.contents)?;
        }
        for (name, contents) in &input.globals {
            let object = self.shared(name)?;
            self.fill(&object, interface.shared[interface.shared_index(name)?].size, contents)?;
        }
        self.act(&[Action::SetErrno(input.errno as u32)])?;
        for call in &input.calls {
            self.call(&source.functions[interface.entry(&call.entry)?.source], &call.args)?;
        }
        self.line("ret i32 0");
        self.define("main", "i32 NAME()");
        source.find_global("main").is_none().then_some(())
    }
}

/// What the C and C++ run-time libraries define.
fn is_runtime_name(name: &[u8]) -> bool {
    name.starts_with(b"_") || [&b"stdin"[..], b"stdout", b"stderr"].contains(&name)
}

fn offset_by(object: &str, offset: i64) -> String {
    if offset == 0 {
        object.into()
    } else {
        format!("getelementptr (i8, ptr {object}, i64 {offset})")
    }
}

/// The result and the parameters of a C function on scalars, with the attributes that its ABI needs.
fn prototype(module: &Module, function: &Function) -> Option<(String, Vec<String>)> {
    let ctx = &module.ctx;
    let scalar = |ty: TypeId| {
        Sort::of_type(module, ty).filter(|_| ctx.scalar_type(ty) == ty).map(Sort::name)
    };
    let abi = |attrs: AttrsId| {
        let copied =
            ctx.type_attr(attrs, AttrKind::ByVal).and_then(|ty| module.layout.alloc_size(ctx, ty));
        let extension = [AttrKind::SignExt, AttrKind::ZeroExt]
            .into_iter()
            .find(|&kind| ctx.has_attr(attrs, kind));
        let align = ctx.int_attr(attrs, AttrKind::Align).unwrap_or(8);
        copied
            .map(|size| format!("byval([{size} x i8]) align {align}"))
            .or(extension.map(|kind| kind.keyword().into()))
    };
    let join =
        |words: [Option<String>; 2]| words.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let result =
        if function.result == TypeId::VOID { "void".into() } else { scalar(function.result)? };
    let params = function.params.iter().enumerate().map(|(index, param)| {
        Some(join([Some(scalar(param.ty)?), abi(function.attrs.param(index))]))
    });
    (function.conv == CallingConv::C).then_some((
        join([abi(function.attrs.result), Some(result)]),
        params.collect::<Option<_>>()?,
    ))
}
