//! How often each block runs, for one run of its function.
//!
//! A unit of mass enters each loop's header and flows along the edges, inner loops first. What
//! leaves the loop gives its number of trips, and the loop is then one node of the loop around it.
//! Mass that flows backwards into an irreducible cycle is dropped, so such cycles count as one trip.

use ir::{BlockId, Cfg, Context, Dominators, Function, LoopId, Loops, SecondaryMap};

use super::probability::Probabilities;

/// The trips of a loop that no mass leaves.
const ENDLESS: f64 = 4096.0;

/// A loop, seen from outside.
#[derive(Clone, Default)]
struct Summary {
    /// Its own blocks and the headers of the loops directly in it, in reverse postorder.
    nodes: Vec<BlockId>,
    /// Where the mass that enters it ends up.
    exits: Vec<(BlockId, f64)>,
    trips: f64,
    /// The mass that reaches it in one trip of the loop around it; in the end, its header's frequency.
    weight: f64,
}

pub(crate) fn block_frequencies(ctx: &Context, function: &Function) -> SecondaryMap<BlockId, f64> {
    let cfg = Cfg::new(function);
    let loops = Loops::new(&cfg, &Dominators::new(function, &cfg.predecessors));
    let probabilities = Probabilities::new(ctx, function, &cfg, &loops);
    let headed = |block| loops.innermost(block).filter(|_| loops.is_header(block));
    // The loop in which a block is a node: for a header, the one around its own.
    let home = |block| headed(block).map_or(loops.innermost(block), |own| loops[own].parent);

    let mut summaries: SecondaryMap<LoopId, Summary> = SecondaryMap::new();
    let mut top = Vec::new();
    for &block in cfg.reverse_postorder() {
        if let Some(own) = headed(block) {
            summaries[own].nodes.push(block);
        }
        home(block).map_or(&mut top, |id| &mut summaries[id].nodes).push(block);
    }

    let mut mass: SecondaryMap<BlockId, f64> = SecondaryMap::with_capacity(function.blocks.len());
    for region in loops.ids().map(Some).chain([None]) {
        let nodes = std::mem::take(region.map_or(&mut top, |id| &mut summaries[id].nodes));
        let Some(&header) = nodes.first() else { continue };
        let mut exits = Vec::new();
        mass[header] = 1.0;
        for &block in &nodes {
            let arriving = mass[block];
            let edges = match headed(block).filter(|_| block != header) {
                Some(inner) => {
                    summaries[inner].weight = arriving;
                    std::mem::take(&mut summaries[inner].exits).into()
                }
                None => probabilities.edges(block),
            };
            for (next, share) in edges.into_iter().filter(|edge| edge.0 != header) {
                if home(next) != region {
                    exits.push((next, arriving * share));
                } else if cfg.rank(next) > cfg.rank(block) {
                    mass[next] += arriving * share;
                }
            }
        }
        if let Some(id) = region {
            mass[header] = 0.0;
            let leaving: f64 = exits.iter().map(|exit| exit.1).sum();
            let trips = if leaving > 0.0 { 1.0 / leaving } else { ENDLESS };
            exits.sort_by_key(|exit| exit.0);
            let merged = exits
                .chunk_by(|a, b| a.0 == b.0)
                .map(|same| (same[0].0, trips * same.iter().map(|exit| exit.1).sum::<f64>()));
            (summaries[id].exits, summaries[id].trips) = (merged.collect(), trips);
        }
    }

    for id in loops.ids().rev() {
        summaries[id].weight *=
            summaries[id].trips * loops[id].parent.map_or(1.0, |parent| summaries[parent].weight);
    }
    for &block in cfg.reverse_postorder() {
        if let Some(id) = loops.innermost(block) {
            mass[block] =
                summaries[id].weight * if loops.is_header(block) { 1.0 } else { mass[block] };
        }
    }
    mass
}
