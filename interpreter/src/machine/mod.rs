//! The machine.
#![allow(unused)]

use ir::{FuncId, GlobalId, ModRef, Module, TypeId};

use crate::*;

/// Runs the functions of one verified module. It decodes each on first use and keeps that across resets.
pub struct Machine<'m> {
    module: &'m Module,
}

impl<'m> Machine<'m> {
    pub fn new(module: &'m Module, limits: Limits) -> Machine<'m> { Machine { module } }
    pub fn module(&self) -> &'m Module { self.module }
    /// Back to the initial state: memory, errno, budgets, choices and their script, replacements.
    /// Takes time in proportion to what changed. Limits and probes stay.
    pub fn reset(&mut self) { todo!() }
    /// Takes effect at the next reset.
    pub fn set_limits(&mut self, limits: Limits) { todo!() }
    pub fn set_probes(&mut self, probes: Probes) { todo!() }
    /// Sends calls of a definition or a library function to the world, until the reset.
    pub fn replace(&mut self, function: FuncId) { todo!() }
    /// Whether calls of the function go to the world.
    pub fn is_foreign(&mut self, function: FuncId) -> bool { todo!() }

    /// Calls a function with one value for each parameter. It may be called again after it
    /// returns or unwinds, and from within [`World::call`].
    pub fn call(&mut self, world: &mut dyn World, function: FuncId, args: &[Value]) -> Run<Value> { todo!() }
    /// Runs `main` as a program: constructors, `main` with these words as `argv`, exit handlers,
    /// destructors. Gives the status, whether `main` returned it or `exit` was called.
    pub fn run_program(&mut self, world: &mut dyn World, main: FuncId, argv: &[&[u8]]) -> Run<Word> { todo!() }

    /// The scalars of a value of the type, in order; an error if no register can hold one.
    pub fn lanes(&mut self, ty: TypeId) -> Run<Vec<Lane>> { todo!() }
    pub fn pointer_width(&self) -> u32 { todo!() }
    pub fn fuel_used(&self) -> u64 { todo!() }

    /// The options to take at the coming choices, in order; past its end, option 0.
    pub fn script_choices(&mut self, script: &[u64]) { todo!() }
    /// The choices made since the reset.
    pub fn choices(&self) -> &[Choice] { todo!() }
    /// What the course of the run has depended on since the reset: branches, addresses accessed,
    /// callees, sizes, and whether it stayed defined. If [`Taint::OPEN`], then another
    /// behaviour, undefined ones included, may exist that no script reaches.
    pub fn steered(&self) -> Taint { todo!() }

    /// The address of a function, variable or alias.
    pub fn address_of(&mut self, global: GlobalId) -> Run<Pointer> { todo!() }
    /// Makes a writable buffer of zeros that `free` accepts, aligned to `align` and no more. Its
    /// address follows from `key` and `align` alone, so it is an input, not a choice, provided
    /// that the key is under 4096 and not in use, and the size under 32 KiB.
    pub fn create_buffer(&mut self, key: u32, size: u64, align: u64) -> Run<Pointer> { todo!() }
    /// Makes a function of any type whose calls go to the world.
    pub fn create_callback(&mut self, key: u32) -> Run<Pointer> { todo!() }
    /// The 4-byte object that holds errno; 0 after a reset.
    pub fn errno_location(&self) -> Pointer { todo!() }
    pub fn errno(&mut self) -> Word { todo!() }
    pub fn object(&self, object: ObjectId) -> ObjectInfo { todo!() }
    /// A copy of the contents; empty if the object is dead.
    pub fn image(&mut self, object: ObjectId) -> Run<Image> { todo!() }
    /// Sets `size` bytes (1 to 8) as part of an input: bound by no promise, and allowed on a constant.
    /// A variable that is only declared starts as zeros. Bytes outside the object are left out.
    pub fn set_word(&mut self, at: Pointer, size: u64, word: &Word) -> Run<()> { todo!() }
    /// Likewise, for plain bytes.
    pub fn set_bytes(&mut self, at: Pointer, bytes: &[u8]) -> Run<()> { todo!() }
    /// Whether the access is in bounds of a live object and keeps every promise now in force.
    pub fn may_access(&mut self, at: Pointer, size: u64, access: ModRef) -> bool { todo!() }
    /// Loads `size` bytes (1 to 8) as the running function would.
    pub fn load(&mut self, at: Pointer, size: u64) -> Run<Word> { todo!() }
    /// Stores `size` bytes (1 to 8) as the running function would. On an error nothing has changed.
    pub fn store(&mut self, at: Pointer, size: u64, word: &Word) -> Run<()> { todo!() }
    /// Frees a buffer or heap object as `free` would. On an error nothing has changed.
    pub fn free(&mut self, at: Pointer) -> Run<()> { todo!() }
    /// What the calls now active promise together: what holds for whatever runs next.
    /// Argument memory is left to [`Machine::may_access`].
    pub fn promises(&self) -> Promises { todo!() }
    /// Whether the function that was passed this copy of the pointer may keep its provenance.
    pub fn may_capture(&self, pointer: Pointer) -> bool { todo!() }
    /// A word as text, such as `@table+8` or `poison`.
    pub fn describe(&self, lane: Lane, words: &[Word]) -> String { todo!() }
}
