//! The solver's tables. They are flat and cover the whole module; a function's part of each is
//! added when the function is first found to be executable.

use std::ops::{Index, IndexMut, Range};

use cranelift_entity::{PrimaryMap, entity_impl};
use ir::{BlockId, ConstId, Context, EntityRef, FuncId, InstId, TypeId};
use smallvec::SmallVec;

use super::Lattice;
use super::facts::Fact;
use crate::analysis::FloatMode;
use crate::fold::Intrinsic;

/// A value that the solver tracks: an instruction's result, a parameter, a function's result, the
/// contents of a global, a constant, or another node as it is where some condition holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NodeId(u32);
entity_impl!(NodeId);

impl NodeId {
    /// Shared by all values, of any type, about which nothing can ever be known.
    pub const OVERDEFINED: Self = Self(0);

    /// A struct's fields follow its own node.
    pub(super) fn field(self, index: u32) -> Self {
        Self(self.0 + 1 + index)
    }
}

/// Larger structs are tracked whole.
const MAX_FIELDS: usize = 64;

/// Ends a list of users, and marks an index that is absent.
pub(super) const NONE: u32 = u32::MAX;

pub(super) struct Node {
    pub value: Lattice,
    /// The head of its list in [`Graph::users`].
    pub first_user: u32,
    /// Its entry in [`Graph::promises`].
    pub promise: u32,
    /// Zero unless it is a struct tracked field by field, whose own `value` then means nothing.
    pub fields: u8,
    /// How many more changes its users hear of before its range is widened.
    pub patience: u8,
    /// It will never change, so it keeps no users.
    pub fixed: bool,
    pub queued: bool,
}

/// What must be looked at again when a node changes.
#[derive(Clone, Copy)]
pub(super) enum User {
    Inst(FuncId, InstId),
    /// The value flows into another node unchanged.
    Flow(NodeId),
    Fact(u32),
}

/// An instruction's entry.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub node: NodeId,
    /// Where its operands' nodes start in [`Graph::operands`].
    pub operands: u32,
    /// Where a terminator's successors start in [`Graph::successors`].
    pub successors: u32,
}

/// One entry of a terminator's list of blocks.
#[derive(Clone, Copy)]
pub(super) struct Successor {
    pub edge: u32,
    pub feasible: bool,
}

/// All the ways from one block straight to another.
pub(super) struct Edge {
    pub to: BlockId,
    pub feasible: bool,
    /// What holds once it is taken, in [`Graph::facts`].
    pub facts: Range<u32>,
    /// What the target's phis get from it, in [`Graph::incoming`].
    pub incoming: Range<u32>,
}

/// Where an executable function's entries start in each table.
#[derive(Clone, Copy)]
pub(super) struct Body {
    pub sites: u32,
    pub blocks: u32,
    /// In [`Graph::operands`].
    pub params: u32,
    pub result: NodeId,
    pub float_mode: FloatMode,
    pub null_is_valid: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct FunctionState {
    pub body: Option<Body>,
    pub intrinsic: Option<Intrinsic>,
    /// Every call of it is known, so its parameters are what the calls pass.
    pub tracks_arguments: bool,
    /// This very body runs, so its calls get what it returns.
    pub tracks_result: bool,
}

#[derive(Default)]
pub(super) struct Graph {
    pub nodes: PrimaryMap<NodeId, Node>,
    /// Linked lists: each user with the index of the next.
    pub users: Vec<(User, u32)>,
    /// What attributes and metadata say about some nodes.
    pub promises: Vec<Lattice>,
    pub functions: Vec<FunctionState>,
    /// The contents of each variable that is tracked.
    pub variables: Vec<Option<NodeId>>,
    pub executable: Vec<bool>,
    pub sites: Vec<Site>,
    pub operands: Vec<NodeId>,
    pub successors: Vec<Successor>,
    pub edges: Vec<Edge>,
    /// An incoming value and its phi.
    pub incoming: Vec<(NodeId, NodeId)>,
    pub facts: Vec<Fact>,
}

impl Graph {
    pub fn add_scalar(&mut self, value: Lattice, patience: u8) -> NodeId {
        self.nodes.push(Node {
            value,
            first_user: NONE,
            promise: NONE,
            fields: 0,
            patience,
            fixed: false,
            queued: false,
        })
    }

    pub fn add_fixed(&mut self, value: Lattice) -> NodeId {
        let node = self.add_scalar(value, 0);
        self[node].fixed = true;
        node
    }

    /// A node that is still unknown, with a node for each field if `ty` is a struct.
    pub fn add_node(&mut self, ctx: &Context, ty: TypeId, patience: u8) -> NodeId {
        let node = self.add_scalar(Lattice::Unknown, patience);
        if let Some(body) = ctx.struct_body(ty).filter(|body| body.fields.len() <= MAX_FIELDS) {
            self[node].fields = body.fields.len() as u8;
            body.fields.iter().for_each(|_| _ = self.add_scalar(Lattice::Unknown, 0));
        }
        node
    }

    pub fn add_user(&mut self, node: NodeId, user: User) {
        let node = &mut self.nodes[node];
        if !node.fixed && node.value != Lattice::Overdefined {
            self.users.push((user, node.first_user));
            node.first_user = self.users.len() as u32 - 1;
        }
    }

    pub fn body(&self, function: FuncId) -> &Body {
        self.functions[function.index()].body.as_ref().expect("the function is executable")
    }

    pub fn site(&self, function: FuncId, inst: InstId) -> Site {
        self.sites[self.body(function).sites as usize + inst.index()]
    }

    pub fn operand(&self, site: Site, index: usize) -> NodeId {
        self.operands[site.operands as usize + index]
    }

    /// The nodes that hold the value: its fields, or itself.
    pub fn parts(&self, node: NodeId) -> impl Iterator<Item = NodeId> + use<> {
        let fields = u32::from(self[node].fields);
        (node.0 + fields.min(1)..=node.0 + fields).map(NodeId)
    }

    pub fn is_constant(&self, node: NodeId) -> bool {
        self.parts(node).all(|part| self[part].value.is_constant())
    }

    /// The constant of type `ty` that can stand for the node.
    #[inline]
    pub fn constant(&self, ctx: &mut Context, node: NodeId, ty: TypeId) -> Option<ConstId> {
        if self[node].fields == 0 {
            return materialize(ctx, self[node].value, ty);
        }
        let types = ctx.struct_body(ty).filter(|_| self.is_constant(node))?.fields.clone();
        let fields = self
            .parts(node)
            .zip(types.iter())
            .map(|(part, &ty)| materialize(ctx, self[part].value, ty));
        let fields: SmallVec<[ConstId; 4]> = fields.collect::<Option<_>>()?;
        Some(ctx.aggregate(ty, &fields))
    }
}

pub(super) fn materialize(ctx: &mut Context, value: Lattice, ty: TypeId) -> Option<ConstId> {
    match value {
        Lattice::Unknown => Some(ctx.poison(ty)),
        Lattice::Undef => Some(ctx.undef(ty)),
        Lattice::Constant { id, .. } => Some(id),
        Lattice::Range { range, .. } => range.as_single().map(|value| ctx.int(ty, value.into())),
        _ => None,
    }
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl IndexMut<NodeId> for Graph {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id]
    }
}
