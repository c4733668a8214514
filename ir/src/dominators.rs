//! The dominator tree, by Lengauer and Tarjan's algorithm with path compression.
//!
//! The simpler iterative algorithm is quadratic on deep loop nests and long ladders of branches.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use crate::{BlockId, Function, Predecessors};

const NONE: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct Dominators {
    nodes: Vec<Node>,
    preorder: Vec<BlockId>,
}

/// A block dominates those whose `enter` lies in `enter..enter + size`.
#[derive(Clone, Copy, Debug)]
struct Node {
    parent: Option<BlockId>,
    enter: u32,
    size: u32,
}

/// A block during construction. The numbers are indices in depth-first order.
#[derive(Clone, Copy)]
struct Vertex {
    block: BlockId,
    /// The parent in the depth-first tree, and in the end the immediate dominator.
    dominator: u32,
    semi: u32,
    ancestor: u32,
    /// The vertex with the least `semi` on the path to `ancestor`.
    label: u32,
    /// The first vertex whose `semi` is this one, and the next with the same `semi` as this one.
    bucket: u32,
    next_in_bucket: u32,
}

impl Dominators {
    pub fn new(function: &Function, predecessors: &Predecessors) -> Self {
        if let [entry] = function.layout[..] {
            let mut nodes =
                vec![Node { parent: None, enter: NONE, size: 0 }; function.blocks.len()];
            nodes[entry.index()] = Node { parent: None, enter: 0, size: 1 };
            return Self { nodes, preorder: vec![entry] };
        }
        let (mut vertices, number) = depth_first(function);
        let mut path = Vec::new();
        for index in (1..vertices.len()).rev() {
            for predecessor in predecessors.of(vertices[index].block) {
                if number[predecessor.index()] != NONE {
                    let least = evaluate(&mut vertices, number[predecessor.index()], &mut path);
                    vertices[index].semi = vertices[index].semi.min(vertices[least as usize].semi);
                }
            }
            let Vertex { semi, dominator: parent, .. } = vertices[index];
            vertices[index].next_in_bucket =
                std::mem::replace(&mut vertices[semi as usize].bucket, index as u32);
            vertices[index].ancestor = parent;
            let mut member = std::mem::replace(&mut vertices[parent as usize].bucket, NONE);
            while member != NONE {
                let least = evaluate(&mut vertices, member, &mut path);
                let deferred = vertices[least as usize].semi < vertices[member as usize].semi;
                vertices[member as usize].dominator = if deferred { least } else { parent };
                member = vertices[member as usize].next_in_bucket;
            }
        }
        for index in 1..vertices.len() {
            let Vertex { dominator, semi, .. } = vertices[index];
            if dominator != semi {
                vertices[index].dominator = vertices[dominator as usize].dominator;
            }
        }
        Self::number(function.blocks.len(), &vertices)
    }

    /// Builds the tree's intervals. A dominator always comes before its block in `vertices`.
    fn number(block_count: usize, vertices: &[Vertex]) -> Self {
        let mut sizes = vec![1; vertices.len()];
        for index in (1..vertices.len()).rev() {
            sizes[vertices[index].dominator as usize] += sizes[index];
        }
        let mut nodes = vec![Node { parent: None, enter: NONE, size: 0 }; block_count];
        let mut preorder = vec![BlockId::new(0); vertices.len()];
        let mut next_child = vec![0; vertices.len()];
        for (index, vertex) in vertices.iter().enumerate() {
            let (mut parent, mut enter) = (None, 0);
            if index > 0 {
                let dominator = vertex.dominator as usize;
                (parent, enter) = (Some(vertices[dominator].block), next_child[dominator]);
                next_child[dominator] += sizes[index];
            }
            next_child[index] = enter + 1;
            nodes[vertex.block.index()] = Node { parent, enter, size: sizes[index] };
            preorder[enter as usize] = vertex.block;
        }
        Self { nodes, preorder }
    }

    /// `None` for the entry and for unreachable blocks.
    pub fn immediate(&self, block: BlockId) -> Option<BlockId> {
        self.nodes[block.index()].parent
    }

    /// Whether every path from the entry to `block` passes `dominator`. So a block dominates
    /// itself, and any block dominates an unreachable one.
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let (outer, inner) = (self.nodes[dominator.index()], self.nodes[block.index()]);
        inner.enter == NONE || inner.enter.wrapping_sub(outer.enter) < outer.size
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.nodes[block.index()].enter != NONE
    }

    /// The reachable blocks, each followed directly by all that it dominates.
    pub fn preorder(&self) -> &[BlockId] {
        &self.preorder
    }
}

/// The reachable blocks in depth-first order, and each block's index among them.
fn depth_first(function: &Function) -> (Vec<Vertex>, Vec<u32>) {
    let mut vertices = Vec::with_capacity(function.layout.len());
    let mut number = vec![NONE; function.blocks.len()];
    let mut stack = SmallVec::<[_; 16]>::from_iter(function.entry().map(|entry| (entry, NONE)));
    while let Some((block, parent)) = stack.pop() {
        if number[block.index()] == NONE {
            let own = vertices.len() as u32;
            number[block.index()] = own;
            vertices.push(Vertex {
                block,
                dominator: parent,
                semi: own,
                ancestor: NONE,
                label: own,
                bucket: NONE,
                next_in_bucket: NONE,
            });
            function.successors(block).iter().rev().for_each(|&next| stack.push((next, own)));
        }
    }
    (vertices, number)
}

/// The vertex with the least semidominator on the linked path above `start`, which it compresses.
fn evaluate(vertices: &mut [Vertex], start: u32, path: &mut Vec<u32>) -> u32 {
    let mut top = start;
    while let ancestor = vertices[top as usize].ancestor
        && ancestor != NONE
        && vertices[ancestor as usize].ancestor != NONE
    {
        path.push(top);
        top = ancestor;
    }
    while let Some(below) = path.pop() {
        let (upper, lower) = (vertices[top as usize], vertices[below as usize]);
        if vertices[upper.label as usize].semi < vertices[lower.label as usize].semi {
            vertices[below as usize].label = upper.label;
        }
        vertices[below as usize].ancestor = upper.ancestor;
        top = below;
    }
    vertices[start as usize].label
}
