//! The flags of function specialization.

flags! {
    specialization;
    force: bool = false, ["force-specialization", "force-function-specialization"] "Specialize whatever the cost";
    literal_constants: bool = true, ["funcspec-for-literal-constant", "function-specialization-for-literal-constant"]
        "Specialize on integers and floats too";
    max_iterations: u32 = 10, ["funcspec-max-iters", "func-specialization-max-iters"] "How often to specialize again";
}
