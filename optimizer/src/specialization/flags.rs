//! The flags of function specialization, under the names of LLVM 22 and of LLVM 13 to 15.

flags! {
    specialization;
    force: bool = false, ["force-specialization", "force-function-specialization"] "Specialize on every constant argument, whatever the cost";
    literal_constants: bool = true, ["funcspec-for-literal-constant", "function-specialization-for-literal-constant"]
        "Specialize on integers, floats, structs and integer ranges too";
    on_address: bool = false, ["funcspec-on-address", "func-specialization-on-address"]
        "Specialize on the addresses of globals that can change too";
    max_iterations: u32 = 10, ["funcspec-max-iters", "func-specialization-max-iters"] "How often to specialize again";
    max_clones: u32 = 3, ["funcspec-max-clones", "func-specialization-max-clones", "func-specialization-max-constants"]
        "The clones that one iteration may make, for each function that has a candidate";
    max_growth: u32 = 3, ["funcspec-max-codesize-growth"] "How many times the module's size all clones may add up to";
    min_size: u32 = 0, ["funcspec-min-function-size", "func-specialization-size-threshold"]
        "Leave functions with fewer instructions alone";
    loop_iterations: u32 = 10, ["funcspec-avg-loop-iters", "func-specialization-avg-iters-cost"]
        "How often the cost model takes each loop to run";
    min_inlining_bonus: u32 = 100000, ["funcspec-min-inlining-bonus"]
        "Clone whatever the cost if inlining gains more than this percentage of the function's size";
    min_codesize_savings: u32 = 0, ["funcspec-min-codesize-savings"]
        "Otherwise, the least percentage of its size that a clone must shed";
    min_latency_savings: u32 = 0, ["funcspec-min-latency-savings"]
        "The same, with each folded instruction weighted by how often it runs";
    max_block_predecessors: u32 = 2, ["funcspec-max-block-predecessors"]
        "In those savings, a block with more predecessors never counts as dead";
    max_incoming_phi_values: u32 = 8, ["funcspec-max-incoming-phi-values"]
        "In those savings, a phi with more entries never folds";
    max_discovery_iterations: u32 = 100, ["funcspec-max-discovery-iterations"]
        "In those savings, the most other phis through which a phi's value is followed";
}
